#include "workers/toolchain/CheckedCompilers.h"

#include "workers/toolchain/CheckedFlags.h"
#include "workers/toolchain/LinkedPair.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <mutex>

using namespace llvm;

namespace regbench::toolchain {
namespace {

/// Builds Request.OnlySide, adding the units that define what assertions call.
Expected<std::shared_ptr<BuiltCompiler>>
buildCheckedSide(PairRequest Request, std::string &Published,
                 uint32_t &AssertionUnitCount, const BuildProgress &Progress,
                 const std::stop_token &Stop) {
  const bool IsHead = Request.OnlySide == v1::SIDE_HEAD;
  while (true) {
    ASSIGN_OR_RETURN(const CompiledPair Pair,
                     obtainPair(Request, Published, Progress, Stop));
    const CompiledSide &Side = IsHead ? Pair.Head : Pair.Base;
    const auto Built = std::make_shared<BuiltCompiler>(Request, Pair, Side);
    const auto [Code, Message] =
        takeErrorDetails(Built->llc(0, Stop).takeError());
    if (Message.empty()) {
      AssertionUnitCount = Side.AssertionUnitCount;
      return Built;
    }
    Published.clear();
    const size_t KnownCount = Request.ExtraSources.size();
    ASSIGN_OR_RETURN(auto Sources,
                     findDefiningSources(IsHead ? Request.Sources.Head
                                                : Request.Sources.Base,
                                         Message));
    Request.ExtraSources.merge(Sources);
    if (Request.ExtraSources.size() == KnownCount)
      return createError(Code, Message);
  }
}

/// A checked base, which only a failure of the checked head needs.
class DeferredCompiler : public Compiler {
public:
  DeferredCompiler(PairRequest Request, v1::CompilerInfo Info)
      : Request(std::move(Request)), Info(std::move(Info)) {}

  const v1::CompilerInfo &info() const override { return Info; }

  Error build(const std::stop_token &Stop) {
    const std::lock_guard Lock(Mutex);
    if (Built)
      return Error::success();
    std::string Published;
    uint32_t AssertionUnitCount = 0;
    return buildCheckedSide(Request, Published, AssertionUnitCount, {}, Stop)
        .moveInto(Built);
  }

  Expected<Path> llc(unsigned Layout) override {
    RETURN_IF_ERROR(build({}));
    return Built->llc(Layout);
  }

  Expected<std::optional<Path>> companion() override { return std::nullopt; }

private:
  const PairRequest Request;
  const v1::CompilerInfo Info;
  std::mutex Mutex;
  std::shared_ptr<BuiltCompiler> Built;
};

/// Sets the checked compilers of \p Result.
Error buildChecked(PairRequest Request, bool HasCheckedBaseline,
                   const BuildProgress &Progress, const std::stop_token &Stop,
                   Toolchain &Result) {
  v1::ToolchainInfo &Info = Result.Info;
  std::string &Published = *Info.mutable_assertions_build_digest();
  const bool HasAssertions = Request.Added == Instrumentation::Assertions;
  const BuildProgress Labelled{
      [&](StringRef Activity, uint64_t Done, uint64_t Total) {
        Progress((Activity +
                  (HasAssertions ? " with assertions" : " with line tables"))
                     .str(),
                 Done, Total);
      },
      Progress.OnEstimate};
  // Tests that require assertions need both sides, which every worker fetches.
  if (HasAssertions && HasCheckedBaseline) {
    ASSIGN_OR_RETURN(const CompiledPair Pair,
                     obtainPair(Request, Published, Labelled, Stop));
    Info.set_assertion_units(Pair.Head.AssertionUnitCount);
    *Info.mutable_assertions_baseline() = Pair.Baseline;
    return linkBoth(Request, Pair, Stop).moveInto(Result.Checked);
  }
  uint32_t AssertionUnitCount = 0;
  Request.OnlySide = v1::SIDE_HEAD;
  ASSIGN_OR_RETURN(
      Result.Checked.Head,
      buildCheckedSide(Request, Published, AssertionUnitCount, Labelled, Stop));
  Info.set_assertion_units(AssertionUnitCount);
  Request.OnlySide = v1::SIDE_BASE;
  Request.Options.StoreBlob = nullptr;
  Request.Options.Preparation.Clear();
  if (!HasAssertions) {
    Result.Checked.Base = Result.Timed.Base;
    return Error::success();
  }
  const auto Base =
      std::make_shared<DeferredCompiler>(Request, Result.Timed.Base->info());
  Result.Checked.Base = Base;
  Result.BuildCheckedBase = [Base](const std::stop_token &Token) {
    return Base->build(Token);
  };
  return Error::success();
}

/// Whether \p File, a path in the repository, is built into the llc of \p
/// Inputs.
bool isInLlc(StringRef File, const LinkInputs &Inputs,
             ArrayRef<std::string> Targets) {
  const std::string Source = "src/" + File.str();
  if (!File.ends_with(".cpp") && !File.ends_with(".c"))
    return isOnIncludePath(Source) &&
           (scopeOf(Source).empty() || is_contained(Targets, scopeOf(Source)));
  // TableGen's own code shows in the tables that it generates.
  if (File.contains("/TableGen/"))
    return true;
  // An edited source is compiled, to a path such as
  // lib/IR/CMakeFiles/X.dir/A.cpp.o.
  return File.consume_front("llvm/") &&
         any_of(make_first_range(Inputs.Objects), [&](StringRef Object) {
           return Object.ends_with("/" + sys::path::filename(File).str() +
                                   ".o") &&
                  File.starts_with(Object.split("CMakeFiles/").first);
         });
}

} // namespace

Error addChecks(PairRequest Request, const CompiledPair &Timed,
                bool WantsAssertions, const BuildProgress &Progress,
                const std::stop_token &Stop, Toolchain &Result) {
  ASSIGN_OR_RETURN(Result.Edits, findSourceEdits(Request.Sources));
  const auto IsInLlc = [&](StringRef File) {
    return isInLlc(File, Timed.Head.Inputs, Request.Targets);
  };
  bool EditsLlc = Timed.Base.Inputs.Objects != Timed.Head.Inputs.Objects,
       EditsHeader = false;
  for (const SourceEdit &Edit : Result.Edits) {
    if (!IsInLlc(Edit.File))
      continue;
    const bool IsHeader =
        !Edit.File.ends_with(".cpp") && !Edit.File.ends_with(".td");
    EditsLlc = true;
    EditsHeader |= IsHeader;
    Request.ChangesAssertions |= IsHeader && Edit.ChangesAssertions;
  }

  v1::ToolchainInfo &Info = Result.Info;
  const v1::ToolchainInfo &Planned = Request.Options.Planned;
  Info.set_assertions_problem(Planned.assertions_problem());
  Info.set_assertions_build_digest(Planned.assertions_build_digest());
  // A cached baseline has a counterpart with assertions in every unit.
  const bool HasCheckedBaseline =
      Timed.Baseline.kind() == v1::BASELINE_KIND_CACHED;
  if (WantsAssertions && Info.assertions_problem().empty() &&
      (EditsLlc || HasCheckedBaseline)) {
    Request.Added = Instrumentation::Assertions;
    Error Failure =
        buildChecked(Request, HasCheckedBaseline, Progress, Stop, Result);
    if (Failure && (HasCheckedBaseline || Timed.Baseline.assertions() ||
                    Failure.isA<BuildDelegated>()))
      return Failure;
    // Assertions can fail to build only because the baseline has none.
    const auto [Code, Message] = takeErrorDetails(std::move(Failure));
    if (!Message.empty() && Code != v1::ERROR_CODE_HEAD_BUILD_FAILED &&
        Code != v1::ERROR_CODE_BASE_BUILD_FAILED)
      return createError(Code, Message);
    Info.set_assertions_problem(StringRef(Message).split('\n').first.str());
  }
  // Without assertions, the units that only include an edit are not compiled
  // again.
  const bool IsTraceable = Result.Checked.Head || !EditsHeader;
  if (EditsLlc && !Result.Checked.Head && IsTraceable) {
    Request.Added = Instrumentation::LineTables;
    RETURN_IF_ERROR(
        buildChecked(Request, HasCheckedBaseline, Progress, Stop, Result));
  }

  Path Program;
  if (Result.Checked.Head)
    RETURN_IF_ERROR(Result.Checked.Head->llc(0).moveInto(Program));
  ASSIGN_OR_RETURN(Result.Trace, traceEdits(Result.Edits, Program, IsInLlc));
  if (!IsTraceable)
    Result.Trace.Changes.set_unavailable_reason(
        "a header is traced only in a build with assertions");
  return Error::success();
}

} // namespace regbench::toolchain
