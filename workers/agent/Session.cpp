#include "workers/agent/Session.h"
#include "workers/toolchain/cache/Cache.h"
#include "workers/toolchain/host/HostToolchain.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <functional>

using namespace llvm;

namespace regbench {

constexpr size_t KeptSessions = 2;
constexpr uint64_t MaxSharedCacheBytes = uint64_t(4) << 30;

// A run's compilers are linked by each of its workers, with their own packages.
std::vector<v1::Environment> offeredEnvironments() {
  std::vector<v1::Environment> Offered = availableEnvironments();
  // Prebuilt compilers can be measured with no host toolchain.
  const auto Host = expectedToOptional(toolchain::getHostToolchain());
  for (v1::Environment &Each : Offered)
    Each.set_digest(
        digestOfParts({Each.digest(), Host ? (*Host)->Digest : ""}));
  return Offered;
}

ToolchainOptions buildOptions(const Path &State, ToolchainOptions Options) {
  Options.Folder = State / "toolchains";
  Options.Companion = Triage::companionSource();
  return Options;
}

Expected<v1::Environment> selectEnvironment(const v1::Task &Task) {
  const v1::Counter Wanted = Task.has_environment()
                                 ? Task.environment().counter()
                                 : Task.submission().counter();
  for (const v1::Environment &Offered : offeredEnvironments())
    if (Wanted == v1::COUNTER_UNSPECIFIED || Wanted == Offered.counter())
      return Offered;
  return inputError("this machine has no " + v1::Counter_Name(Wanted) +
                    "; leave out --counter to use the best one that it has");
}

static std::string getSessionKey(const v1::Task &Task) {
  return Task.run() + Task.submission().SerializeAsString();
}

void Sessions::discard(const v1::Task &Task, bool WithSources) {
  if (WithSources)
    consumeError(
        discardSources(Task.submission(), buildOptions(State, Building)));
  const std::lock_guard Lock(Mutex);
  Entries.remove_if(
      [&](const auto &E) { return E->Key == getSessionKey(Task); });
}

void Sessions::evictCaches() const {
  evictCache(State, MaxCacheBytes);
  evictCache(toolchain::getSharedCacheRoot(), MaxSharedCacheBytes);
}

void Sessions::closeIdle() {
  std::unique_lock Lock(Mutex);
  const size_t ClosedCount = Entries.remove_if([](const auto &E) {
    return E.use_count() == 1 && E->Opened.use_count() <= 1;
  });
  Lock.unlock();
  if (ClosedCount)
    evictCaches();
}

std::shared_ptr<Sessions::Entry> Sessions::entryFor(const v1::Task &Task) {
  const std::string Key = getSessionKey(Task);
  const std::lock_guard Lock(Mutex);
  const auto Found = find_if(
      Entries, [&](const std::shared_ptr<Entry> &E) { return E->Key == Key; });
  if (Found != Entries.end())
    Entries.splice(Entries.begin(), Entries, Found);
  else
    Entries.emplace_front(std::make_shared<Entry>())->Key = Key;
  if (Entries.size() > KeptSessions)
    Entries.pop_back();
  return Entries.front();
}

Error Sessions::openBaseStores(const std::string &Key, Session &S) {
  const std::lock_guard Lock(Mutex);
  if (std::exchange(LatestBaseKey, Key) != Key) {
    LatestBaseRuns = std::make_shared<BaseRunCache>();
    LatestBaseStore.reset();
  }
  S.BaseRuns = LatestBaseRuns;
  if (!(S.Stores.Base = LatestBaseStore.lock())) {
    ASSIGN_OR_RETURN(S.Stores.Base,
                     MeasurementStore::open(State / "measurements", Key));
    LatestBaseStore = S.Stores.Base;
  }
  return Error::success();
}

Expected<std::shared_ptr<Session>> Sessions::open(const v1::Task &Task,
                                                  const BuildProgress &Progress,
                                                  const std::stop_token &Stop) {
  const v1::Submission &Submission = Task.submission();
  auto S = std::make_shared<Session>();
  ASSIGN_OR_RETURN(S->Environment, selectEnvironment(Task));
  ASSIGN_OR_RETURN(S->StatePin, pinCache(State));
  ASSIGN_OR_RETURN(S->SharedPin, pinCache(toolchain::getSharedCacheRoot()));
  ToolchainOptions Options = buildOptions(State, Building);
  Options.Planned = Task.toolchain();
  Options.Preparation = Task.prepare();
  Options.FindChanges =
      !Submission.no_skip() &&
      S->Environment.counter() == v1::COUNTER_TRANSLATED_INSTRUCTIONS;
  ASSIGN_OR_RETURN(const Toolchain Built,
                   obtainToolchain(Submission, Options, Progress, Stop));
  S->Compilers = Built.Timed;
  S->Checked = Built.Checked;
  append_range(S->Flags.Base, Submission.base_args());
  append_range(S->Flags.Head, Submission.head_args());
  S->Suites = {Submission,  Built.Info,       Built.Sources,
               Built.Tools, State / "suites", Building.FetchBlob};
  S->Triager = Triage::create(Built.Timed.Base, Built.Timed.Head,
                              /*VerifiesDiffs=*/Submission.no_verify());
  S->BuildCheckedBase = Built.BuildCheckedBase;
  S->ProvideTool = Built.ProvideTool;
  S->FindLines = Built.FindLines;
  S->Aliases = Built.Aliases;
  S->Edits = Built.Edits;
  S->Trace = Built.Trace;
  S->SidesDiffer = Built.Info.base().digest() != Built.Info.head().digest() ||
                   S->Flags.Base != S->Flags.Head;
  // The timed compilers lack the assertions, and what only those use.
  S->ChecksEveryCase =
      Submission.verify_all() ||
      (S->Checked.Head &&
       (!S->SidesDiffer ||
        any_of(S->Edits, std::mem_fn(&SourceEdit::ChangesAssertions))));
  if (!Built.Changes.Functions.empty())
    S->Changes =
        std::make_unique<Reach>(Built.Changes, S->Flags.Base == S->Flags.Head);

  S->ProbeKey = digestOfParts({Built.Info.SerializeAsString(),
                               Submission.source().SerializeAsString(),
                               utostr(S->Changes != nullptr),
                               S->Environment.digest(), Task.submitter()});
  // Times from another hour are not comparable, so only counts are kept.
  if (Submission.no_skip() || S->Environment.counter() == v1::COUNTER_CPU_TIME)
    return S;
  for (const v1::Side Side : BothSides) {
    // A head shares a folder with its base and could tamper with the base's
    // runs, so no submitter is answered from another's.
    std::vector<std::string> Name = S->Flags[Side];
    append_values(Name, S->Compilers[Side]->info().digest(),
                  S->Environment.digest(), Task.submitter());
    if (Side == v1::SIDE_BASE) {
      RETURN_IF_ERROR(openBaseStores(digestOfParts(Name), *S));
    } else {
      ASSIGN_OR_RETURN(
          S->Stores.Head,
          MeasurementStore::open(State / "measurements", digestOfParts(Name)));
    }
  }
  // A check also depends on the base, which clears failures, and on the lines
  // that are traced.
  std::vector<std::string> Name = S->Flags.Head;
  append_values(
      Name, "check",
      S->getCompiler(v1::SIDE_HEAD, BuildConfig::Checked).info().digest(),
      Built.Info.assertions_build_digest(), Built.Info.base().digest(),
      join(S->Flags.Base, "\n"), S->Trace.Changes.SerializeAsString(),
      utostr(Submission.no_verify()), utostr(Submission.verify_all()),
      S->Environment.digest(), Task.submitter());
  ASSIGN_OR_RETURN(S->CheckStore, MeasurementStore::open(State / "measurements",
                                                         digestOfParts(Name)));
  return S;
}

Expected<std::shared_ptr<Session>>
Sessions::obtain(const v1::Task &Task, const BuildProgress &Progress,
                 const std::stop_token &Stop) {
  const std::shared_ptr<Entry> E = entryFor(Task);
  const std::lock_guard Lock(E->Opening);
  ASSIGN_OR_RETURN(const v1::Environment Current, selectEnvironment(Task));
  const auto MatchesTask = [&] {
    const v1::ToolchainInfo &Built = E->Opened->Suites.Toolchain;
    return E->Opened->Environment.digest() == Current.digest() &&
           (!Task.has_toolchain() ||
            (Built.base().digest() == Task.toolchain().base().digest() &&
             Built.head().digest() == Task.toolchain().head().digest()));
  };
  const auto CreateMismatchError = [&](StringRef Subject) {
    return createError(v1::ERROR_CODE_ENVIRONMENT_CHANGED,
                       Subject + " changed since " + Task.run() +
                           " was planned; submit it again with --no-skip");
  };
  if (Task.has_environment() && Task.environment().digest() != Current.digest())
    return CreateMismatchError("the worker's environment has");
  if (!E->Opened || !MatchesTask()) {
    E->Opened = nullptr;
    ASSIGN_OR_RETURN(E->Opened, open(Task, Progress, Stop));
    if (!MatchesTask())
      return CreateMismatchError("the compilers have");
    evictCaches();
  }

  return E->Opened;
}

Expected<std::string>
Sessions::compileBatch(const v1::Task &Task,
                       const std::stop_token &Stop) const {
  ASSIGN_OR_RETURN(const Descriptor Pin, pinCache(State));
  return executeBuildTask(Task.submission(), Task.build(),
                          buildOptions(State, Building), Stop);
}

} // namespace regbench
