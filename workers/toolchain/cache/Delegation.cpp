#include "workers/toolchain/cache/Delegation.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

#include <ranges>

using namespace llvm;

namespace regbench::toolchain {

/// With fewer units, another worker's checkout takes longer than it saves.
constexpr size_t MinDelegatedActions = 16;

Error delegateBatch(const ToolchainOptions &Options, const Snapshot &Files,
                    ArrayRef<Action> Actions, ArrayRef<const Action *> Pending,
                    StringRef Activity) {
  if (!Options.Preparation.may_delegate() || !Options.StoreBlob ||
      !Files.Side || Pending.size() < MinDelegatedActions ||
      !is_contained(Pending.front()->Args, "-c"))
    return Error::success();
  std::vector<std::string> Parts = {Files.Source.Tree};
  for (const Action &Step : Actions)
    append_range(Parts, Step.Args);
  v1::BuildRequest Request;
  Request.set_batch_key(digestOfParts(Parts));
  if (is_contained(Options.Preparation.delegated_batch_keys(),
                   Request.batch_key()))
    return Error::success();

  cache::v1::ActionBatch Batch;
  Batch.set_is_head(Files.Side == v1::SIDE_HEAD);
  Batch.set_generated_files(serialize(Files.Generated));
  for (const Action *Step : Pending) {
    cache::v1::ActionBatch::Action &Added = *Batch.add_actions();
    Added.mutable_args()->Assign(Step->Args.begin(), Step->Args.end());
    Added.set_step(Step->Step);
    Added.set_precompiled_header(Step->PrecompiledHeader.str());
  }
  const Cache Store(Options.Folder);
  ASSIGN_OR_RETURN(*Request.mutable_batch_digest(),
                   Store.addBlob(Tier::Private, pack(Batch)));
  std::set<std::string> Digests = {Request.batch_digest()};
  Digests.insert_range(make_second_range(Files.Generated));
  RETURN_IF_ERROR(Store.uploadBlobs(Digests, Options.StoreBlob));
  Request.set_action_count(Pending.size());
  Request.set_activity(Activity.str());
  return make_error<BuildDelegated>(std::move(Request));
}

Expected<std::string> runDelegatedActions(Workspace &Work,
                                          const SourcePair &Sources,
                                          const v1::BuildTask &Task) {
  const BlobFetcher &Fetch = Work.getOptions().FetchBlob;
  RETURN_IF_ERROR(Work.cache().fetchBlob(Task.request().batch_digest(), Fetch));
  ASSIGN_OR_RETURN(const std::string Frame,
                   Work.cache().readBlob(Task.request().batch_digest()));
  cache::v1::ActionBatch Batch;
  RETURN_IF_ERROR(unpack(Frame, Batch));
  ASSIGN_OR_RETURN(Snapshot Files,
                   Batch.is_head()
                       ? Snapshot::read(Sources.Head, v1::SIDE_HEAD)
                       : Snapshot::read(Sources.Base, v1::SIDE_BASE));
  Files.Generated = parseFileIds(Batch.generated_files());
  for (const auto &[Name, Digest] : Files.Generated) {
    if (!Name.starts_with("build/") || !isContainedPath(Name))
      return failure("the generated file " + Name + " is outside build/");
    RETURN_IF_ERROR(Work.cache().fetchBlob(Digest, Fetch));
  }

  std::vector<Action> Actions;
  for (const auto &Step : Batch.actions() | std::views::take(Task.end_index()) |
                              std::views::drop(Task.begin_index()))
    Actions.push_back({.Args = {Step.args().begin(), Step.args().end()},
                       .Step = Step.step(),
                       .PrecompiledHeader = Step.precompiled_header()});
  RETURN_IF_ERROR(Work.perform(Files, Actions, "Compiling").takeError());
  return Work.getRemoteResults().publish();
}

} // namespace regbench::toolchain
