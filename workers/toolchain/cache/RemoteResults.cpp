#include "workers/toolchain/cache/RemoteResults.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/toolchain/cache/Workspace.h"

#include "llvm/ADT/STLExtras.h"

#include <ranges>

using namespace llvm;

namespace regbench::toolchain {

/// The outputs of \p Entry that have blobs.
static std::vector<std::string> listOutputBlobs(const ActionResult &Entry) {
  FileIds Outputs = parseFileIds(Entry.outputs());
  Outputs.erase(Action::DigestOnly.str());
  return Outputs | std::views::values | std::ranges::to<std::vector>();
}

Expected<bool> RemoteResults::fetchBlob(StringRef Digest) const {
  RETURN_IF_ERROR(handleErrors(Store.fetchBlob(Digest, FetchBlob),
                               [](const InputError &) {}));
  return Store.hasBlob(Digest);
}

Expected<cache::v1::ActionResults>
RemoteResults::readList(const std::string &Digest) const {
  cache::v1::ActionResults List;
  if (!isDigest(Digest) || !StoreBlob)
    return List;
  ASSIGN_OR_RETURN(const bool IsAvailable, fetchBlob(Digest));
  if (IsAvailable) {
    ASSIGN_OR_RETURN(const std::string Frame, Store.readBlob(Digest));
    RETURN_IF_ERROR(unpack(Frame, List));
  }
  return List;
}

Error RemoteResults::load(const std::string &Digest) {
  if (!LoadedDigests.insert(Digest).second)
    return Error::success();
  ASSIGN_OR_RETURN(cache::v1::ActionResults List, readList(Digest));
  for (ActionResult &Entry : *List.mutable_results())
    Loaded[Entry.action_key()].push_back(std::move(Entry));
  return Error::success();
}

ArrayRef<ActionResult> RemoteResults::find(StringRef ActionKey) const {
  const auto It = Loaded.find(ActionKey);
  return It == Loaded.end() ? ArrayRef<ActionResult>() : ArrayRef(It->second);
}

Expected<bool> RemoteResults::fetchOutputs(const ActionResult &Entry) const {
  for (const std::string &Digest : listOutputBlobs(Entry)) {
    ASSIGN_OR_RETURN(const bool IsAvailable, fetchBlob(Digest));
    if (!IsAvailable)
      return false;
  }
  return true;
}

void RemoteResults::record(const ActionResult &Entry) {
  if (const std::lock_guard Lock(Mutex); StoreBlob)
    Recorded[Entry.result_key()] = Entry;
}

Expected<std::string>
RemoteResults::publish(const std::string &PreviousDigest) {
  if (!StoreBlob)
    return "";
  ASSIGN_OR_RETURN(cache::v1::ActionResults Previous, readList(PreviousDigest));
  cache::v1::ActionResults List;
  for (ActionResult &Entry : *Previous.mutable_results())
    if (!Recorded.contains(Entry.result_key()))
      *List.add_results() = std::move(Entry);
  std::set<std::string> Digests;
  for (const ActionResult &Entry : make_second_range(Recorded)) {
    *List.add_results() = Entry;
    Digests.insert_range(listOutputBlobs(Entry));
  }
  ASSIGN_OR_RETURN(std::string ListDigest,
                   Store.addBlob(Tier::Private, pack(List)));
  Digests.insert(ListDigest);
  RETURN_IF_ERROR(Store.uploadBlobs(Digests, StoreBlob));
  return ListDigest;
}

} // namespace regbench::toolchain
