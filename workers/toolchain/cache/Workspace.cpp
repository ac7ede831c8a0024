#include "workers/toolchain/cache/Workspace.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Parallel.h"
#include "support/cache/Eviction.h"
#include "workers/toolchain/PrecompiledHeaders.h"
#include "workers/toolchain/cache/Delegation.h"
#include "workers/toolchain/host/BuildTool.h"
#include "workers/toolchain/plan/MakeRules.h"
#include "workers/toolchain/source/Checkout.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <mutex>
#include <ranges>

using namespace llvm;
namespace fs = std::filesystem;

namespace regbench::toolchain {
namespace {

std::string resultKey(StringRef ActionKey, const Snapshot &Files,
                      ArrayRef<std::string> Inputs) {
  std::vector<std::string> Parts = {ActionKey.str()};
  for (const std::string &Input : Inputs)
    Parts.push_back(Input + '\0' + Files.idOf(Input));
  return digestOfParts(Parts);
}

std::vector<std::string> splitInputs(StringRef List) {
  std::vector<std::string> Inputs;
  for (const StringRef Input : split(List, '\0'))
    Inputs.emplace_back(Input);
  return Inputs;
}

ActionResult describeResult(const std::string &ActionKey, const Snapshot &Files,
                            ArrayRef<std::string> Inputs) {
  ActionResult Entry;
  Entry.set_action_key(ActionKey);
  Entry.set_result_key(resultKey(ActionKey, Files, Inputs));
  Entry.set_inputs(join(Inputs, StringRef("\0", 1)));
  return Entry;
}

/// Starts the largest source files first, so that no long compilation runs
/// alone at the end of a batch.
void sortByDescendingSize(const Path &Checkout,
                          std::vector<const Action *> &Steps) {
  DenseMap<const Action *, uint64_t> Sizes;
  for (const Action *Step : Steps)
    for (const std::string &Arg : Step->Args)
      if (Arg.starts_with("src/") && Arg.ends_with(".cpp"))
        sys::fs::file_size((Checkout / Arg).native(), Sizes[Step]);
  std::ranges::stable_sort(Steps, std::greater(), [&](const Action *Step) {
    return Sizes.lookup(Step);
  });
}

} // namespace

Expected<Workspace> Workspace::open(const ToolchainOptions &Options,
                                    std::shared_ptr<const HostToolchain> Host,
                                    BuildProgress Progress,
                                    std::stop_token Stop) {
  Workspace Result(Options.Folder);
  Result.Folder = Options.Folder / "workspace";
  Result.Options = Options;
  Result.Remote = std::make_unique<RemoteResults>(Options);
  for (const std::string &Digest : Options.Preparation.results_digests())
    RETURN_IF_ERROR(Result.Remote->load(Digest));
  Result.Progress = std::move(Progress);
  Result.Stop = std::move(Stop);
  Result.Host = std::move(Host);
  ASSIGN_OR_RETURN(Result.Lock, lockCachedDirectory(Result.Folder));
  return Result;
}

Error Workspace::checkOut(const Snapshot &Files) {
  return checkOutInto(Files, Store, Folder);
}

Error Workspace::verifyAllFiles(const Snapshot &Files) const {
  for (const FileIds *Ids : {&Files.Sources, &Files.Generated})
    RETURN_IF_ERROR(verifyCheckout(
        Files, Folder, to_vector_of<std::string>(make_first_range(*Ids))));
  return Error::success();
}

Expected<CommandResult> Workspace::runTool(std::vector<std::string> Args,
                                           const Path &Output) const {
  RETURN_IF_ERROR(createFolder(Folder / Output));
  SandboxView View{.Writable = {Folder / Output}};
  // A TableGen that was built here. The plan can name any other path too.
  if (const Path Program = Path(Args.front()).lexically_normal();
      Program.native().starts_with(
          (Folder.parent_path() / "programs/").native()))
    View.Readable.push_back(Program);
  return runBuildTool(*Host, std::move(Args), Folder, std::move(View), Stop);
}

Expected<std::string> Workspace::run(const Snapshot &Files,
                                     std::vector<std::string> Args,
                                     const Path &Output) const {
  ASSIGN_OR_RETURN(CommandResult Result, runTool(std::move(Args), Output));
  if (Result.succeeded())
    return std::move(Result.Stdout);
  RETURN_IF_ERROR(verifyAllFiles(Files));
  return createBuildError(Files.Side, Files.Name + " does not compile", Result,
                          Folder);
}

std::string Workspace::keyOf(std::vector<std::string> Parts) const {
  Parts.push_back(Host->Digest);
  return digestOfParts(Parts);
}

std::string Workspace::keyOf(const Action &What) const {
  std::vector<std::string> Parts = What.Args;
  if (!What.ProgramDigest.empty())
    Parts.front() = What.ProgramDigest;
  if (!What.PrecompiledHeader.empty())
    Parts.push_back(What.PrecompiledHeader.str());
  return keyOf(std::move(Parts));
}

std::optional<FileIds> Workspace::findResult(StringRef Key) const {
  const auto Text = Store.readRecord(Path("results") / Key.str());
  if (!Text)
    return std::nullopt;
  FileIds Outputs = parseFileIds(*Text);
  for (const auto &[Name, Digest] : Outputs)
    if (Name != Action::DigestOnly && !Store.hasBlob(Digest))
      return std::nullopt;
  if (Outputs.empty())
    return std::nullopt;
  return Outputs;
}

Error Workspace::addResult(Tier Where, StringRef Key,
                           const FileIds &Outputs) const {
  return Store.writeRecord(Where, Path("results") / Key.str(),
                           serialize(Outputs));
}

Tier Workspace::tierOf(const Snapshot &Files,
                       ArrayRef<std::string> Inputs) const {
  const auto HasInputs = [&](const Snapshot *Shared) {
    return all_of(Inputs, [&](const std::string &Input) {
      const auto Generated = Files.Generated.find(Input);
      if (Generated == Files.Generated.end())
        return Files.idOf(Input) == Shared->idOf(Input);
      return Store.getStore(Tier::Shared).hasBlob(Generated->second);
    });
  };
  return any_of(SharedSnapshots, HasInputs) ? Tier::Shared : Tier::Private;
}

// An action has a list of inputs for each set of files that it has ever read,
// and a result for each content that those files had.
std::vector<std::string> Workspace::findInputs(const Snapshot &Files,
                                               const Action &Step) const {
  const std::string Key = keyOf(Step);
  for (const Path &Name : Store.listRecords(Path("inputs") / Key)) {
    const std::string Text = Store.readRecord(Name).value_or("");
    std::vector<std::string> Inputs = splitInputs(Text);
    if (findResult(resultKey(Key, Files, Inputs)))
      return Inputs;
  }
  return {};
}

// A result is found through its list of inputs, so the result is written last:
// one that exists after an interruption is not computed again.
Error Workspace::storeResult(Tier Level, const ActionResult &Entry) const {
  RETURN_IF_ERROR(Store.writeRecord(
      Level, Path("inputs") / Entry.action_key() / digestOf(Entry.inputs()),
      Entry.inputs()));
  RETURN_IF_ERROR(
      addResult(Level, Entry.result_key(), parseFileIds(Entry.outputs())));
  Remote->record(Entry);
  return Error::success();
}

Expected<std::optional<FileIds>>
Workspace::lookupResult(const Snapshot &Files, const Action &Step) const {
  const std::string Key = keyOf(Step);
  if (const auto Inputs = findInputs(Files, Step); !Inputs.empty()) {
    ActionResult Entry = describeResult(Key, Files, Inputs);
    if (auto Outputs = findResult(Entry.result_key())) {
      Entry.set_outputs(serialize(*Outputs));
      Remote->record(Entry);
      return Outputs;
    }
  }
  for (const ActionResult &Entry : Remote->find(Key)) {
    if (Entry.result_key() !=
        resultKey(Key, Files, splitInputs(Entry.inputs())))
      continue;
    ASSIGN_OR_RETURN(const bool IsAvailable, Remote->fetchOutputs(Entry));
    if (!IsAvailable)
      continue;
    RETURN_IF_ERROR(storeResult(Tier::Private, Entry));
    return parseFileIds(Entry.outputs());
  }
  return std::nullopt;
}

bool Workspace::hasEverRun(const Action &Step) const {
  return !Store.listRecords(Path("inputs") / keyOf(Step)).empty();
}

/// Returns the files that \p Step depends on.
Expected<std::vector<std::string>>
Workspace::runAction(const Snapshot &Files, const Action &Step,
                     const std::string &Output,
                     const PrecompiledHeaders &Headers) const {
  const auto Expand = [&](StringRef Arg) {
    return join(split(Arg, Action::Out), Output);
  };
  const auto Args = Step.Args | std::views::transform(Expand) |
                    std::ranges::to<std::vector>();
  const Path DepFile = Folder / Expand(Action::DepFile);
  const auto ReadInputs = [&]() -> Expected<std::vector<std::string>> {
    ASSIGN_OR_RETURN(const std::string Rules, readFile(DepFile));
    // TableGen does not list its main file, so arguments count as read too.
    std::vector<std::string> Inputs;
    for (const MakeRule &Rule : parseMakeRules(Rules, Folder))
      append_range(Inputs, Rule.Inputs);
    copy_if(Step.Args, std::back_inserter(Inputs), [&](const std::string &Arg) {
      return Files.Sources.contains(Arg);
    });
    RETURN_IF_ERROR(removeAll(DepFile));
    RETURN_IF_ERROR(verifyCheckout(Files, Folder, Inputs));
    return Inputs;
  };

  if (const PrecompiledHeaders::Use *Use = Headers.findUse(Step)) {
    std::vector<std::string> WithHeader = Args;
    append_range(WithHeader, Use->Flags);
    ASSIGN_OR_RETURN(const CommandResult Result, runTool(WithHeader, Output));
    // A failure may be a name clash with a header that the unit does not
    // include, so only the plain compilation decides.
    if (Result.succeeded()) {
      RETURN_IF_ERROR(ReadInputs().takeError());
      RETURN_IF_ERROR(verifyCheckout(Files, Folder, Use->Inputs));
      return Use->Inputs;
    }
  }
  RETURN_IF_ERROR(handleErrors(run(Files, Args, Output).takeError(),
                               [&](const CodedError &Cause) -> Error {
                                 if (Cause.getCode() ==
                                     v1::ERROR_CODE_CACHE_CORRUPTED)
                                   return make_error<CodedError>(Cause);
                                 return make_error<StepError>(Cause, Step.Step);
                               }));
  return ReadInputs();
}

Error Workspace::repeatAction(const Snapshot &Files, const Action &Step) {
  RETURN_IF_ERROR(checkOut(Files));
  return execute(Files, Step, 0, PrecompiledHeaders()).takeError();
}

Expected<FileIds> Workspace::execute(const Snapshot &Files, const Action &What,
                                     size_t Number,
                                     const PrecompiledHeaders &Headers) const {
  const std::string Out = "out/" + std::to_string(Number);
  RETURN_IF_ERROR(removeAll(Folder / Out));
  ASSIGN_OR_RETURN(const std::vector<std::string> Inputs,
                   runAction(Files, What, Out, Headers));

  const Tier Where =
      What.ProgramDigest.empty() ? tierOf(Files, Inputs) : Tier::Private;
  FileIds Outputs;
  std::error_code Code;
  for (const auto &Entry : fs::directory_iterator(Folder / Out, Code)) {
    const std::string Name = Entry.path().filename();
    ASSIGN_OR_RETURN(std::string Content, readFile(Entry.path()));
    ASSIGN_OR_RETURN(Outputs[Name], Name == Action::DigestOnly
                                        ? digestOf(Content)
                                        : Store.addBlob(Where, Content));
  }
  if (Outputs.empty())
    return failure(What.Args.front() + " wrote nothing");
  ActionResult Entry = describeResult(keyOf(What), Files, Inputs);
  Entry.set_outputs(serialize(Outputs));
  RETURN_IF_ERROR(storeResult(Where, Entry));
  RETURN_IF_ERROR(removeAll(Folder / Out));
  return Outputs;
}

Expected<std::vector<FileIds>> Workspace::perform(const Snapshot &Files,
                                                  ArrayRef<Action> Actions,
                                                  StringRef Activity) {
  std::vector<FileIds> Results(Actions.size());

  RETURN_IF_ERROR(runInParallel(
      TransferThreadCount, Actions.size(), [&](size_t Index) -> Error {
        ASSIGN_OR_RETURN(auto Outputs, lookupResult(Files, Actions[Index]));
        Results[Index] = std::move(Outputs).value_or(FileIds());
        return Error::success();
      }));
  std::vector<const Action *> Pending;
  for (const auto &[Step, Outputs] : zip(Actions, Results))
    if (Outputs.empty())
      Pending.push_back(&Step);
  if (Pending.empty())
    return Results;
  const std::string Title = (Activity + " " + Files.Name).str();
  report(Title, 0, Pending.size());
  RETURN_IF_ERROR(checkOut(Files));
  sortByDescendingSize(Folder, Pending);
  RETURN_IF_ERROR(delegateBatch(Options, Files, Actions, Pending, Title));
  ASSIGN_OR_RETURN(const PrecompiledHeaders Headers,
                   PrecompiledHeaders::build(*this, Files, Pending));

  std::mutex Mutex;
  size_t DoneCount = 0;
  RETURN_IF_ERROR(runInParallel(jobs(), Pending.size(), [&](size_t I) -> Error {
    const size_t Index = Pending[I] - Actions.data();
    ASSIGN_OR_RETURN(Results[Index],
                     execute(Files, Actions[Index], Index, Headers));
    const std::lock_guard Guard(Mutex);
    report(Title, ++DoneCount, Pending.size());
    return Error::success();
  }));
  return Results;
}

} // namespace regbench::toolchain
