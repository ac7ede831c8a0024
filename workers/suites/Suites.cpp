#include "workers/suites/Suites.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/SkipReasons.h"
#include "support/Targets.h"
#include "workers/suites/Cases.h"
#include "workers/suites/Suite.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {
namespace {

Expected<std::vector<std::string>> targetsOf(const SuiteContext &Context) {
  const auto &Named = Context.Toolchain.targets().empty()
                          ? Context.Submission.targets()
                          : Context.Toolchain.targets();
  if (Named.empty())
    return std::vector<std::string>(defaultTargets().begin(),
                                    defaultTargets().end());
  return canonicalTargets(to_vector(Named));
}

void skipOtherTargets(v1::CaseList &List, ArrayRef<std::string> Targets) {
  const auto IsOther = [&](const auto &Case) {
    return !Case.target().empty() && !is_contained(Targets, Case.target());
  };
  for (v1::SkippedCase &Skipped : *List.mutable_skipped())
    if (IsOther(Skipped))
      Skipped.set_not_applicable(true);
  for (const v1::Case &Case : make_filter_range(List.cases(), IsOther)) {
    v1::SkippedCase &Skipped = *List.add_skipped();
    Skipped.set_name(Case.name());
    Skipped.set_suite(Case.suite());
    Skipped.set_target(Case.target());
    Skipped.set_skip_reason(v1::SKIP_REASON_OTHER_TARGET);
    Skipped.set_detail(Case.target());
    Skipped.set_not_applicable(true);
  }
  auto &Cases = *List.mutable_cases();
  Cases.erase(remove_if(Cases, IsOther), Cases.end());
}

/// An input that opt or llc makes depends on which LLVM those are from.
void coverCompiler(v1::Case &Case, const v1::ToolchainInfo &Toolchain) {
  v1::Recipe Recipe;
  if (Recipe.ParseFromString(Case.recipe()) && Recipe.input_from_llvm())
    Case.set_digest(digestOfParts(
        {Case.digest(),
         (Case.head_only() ? Toolchain.head() : Toolchain.base()).digest()}));
}

Error noCases(const SuiteContext &Context, const v1::CaseList &List,
              ArrayRef<std::string> Suites, ArrayRef<std::string> Targets) {
  const std::string Start =
      "no cases for " + join(Targets, ", ") + " in " + join(Suites, ", ");
  if (!List.skipped().empty()) {
    const v1::SkippedCase &First = List.skipped(0);
    return inputError(
        Start + ": " + First.name() + " is skipped because " +
        describeSkipReason(First.skip_reason()).str() +
        (First.detail().empty() ? "" : " (" + First.detail() + ")") +
        "; choose other targets, suites or filters");
  }
  if (!Context.Submission.filters().empty())
    return inputError(Start + " match '" +
                      join(Context.Submission.filters(), "', '") +
                      "'; a filter is a glob over a file's path or name");
  return inputError(Start + "; choose other targets or suites");
}

} // namespace

void moveCases(v1::CaseList &From, v1::CaseList &To) {
  for (auto Cases = std::move(*From.mutable_cases()); v1::Case &Case : Cases)
    *To.add_cases() = std::move(Case);
  To.mutable_skipped()->MergeFrom(From.skipped());
  From.Clear();
}

Expected<std::unique_ptr<Suite>> openSuite(const SuiteContext &Context,
                                           StringRef Name) {
  for (const v1::SuiteRef &Ref : Context.Submission.suites())
    if (Ref.name() == Name && !Ref.digest().empty())
      return openPackedSuite(Context, Ref);
  if (Name == "scaling")
    return openScalingSuite(Context);
  if (Name != "codegen")
    return inputError("unknown suite '" + Name +
                      "'; choose codegen, programs, scaling or a folder");
  if (!Context.Sources)
    return inputError("the codegen suite comes from an LLVM repository; give "
                      "--repo, or name a folder with --suite");
  return openCodegenSuite(Context);
}

Expected<v1::CaseList>
listCases(const SuiteContext &Context,
          function_ref<void(v1::CaseList &)> ExtendSample) {
  ASSIGN_OR_RETURN(const auto Targets, targetsOf(Context));
  std::vector<std::string> Names;
  for (const v1::SuiteRef &Ref : Context.Submission.suites())
    Names.push_back(Ref.name());
  ASSIGN_OR_RETURN(const FileFilter Filter,
                   FileFilter::create(Context.Submission));
  v1::CaseList All;
  for (const std::string &Name : Names) {
    ASSIGN_OR_RETURN(const auto Opened, openSuite(Context, Name));
    ASSIGN_OR_RETURN(v1::CaseList List, Opened->list(Targets, Filter));
    skipOtherTargets(List, Targets);
    Opened->chooseSample(List);
    moveCases(List, All);
  }
  auto &Cases = *All.mutable_cases();
  const bool IsQuick = Context.Submission.quick();
  for (v1::Case &Case : Cases) {
    coverCompiler(Case, Context.Toolchain);
    if (!Case.sample() && (Case.edited() || Case.head_only())) {
      Case.set_sample(true);
      Case.set_output_only(IsQuick);
    }
  }
  if (IsQuick) {
    if (ExtendSample)
      ExtendSample(All);
    const auto End = remove_if(Cases, std::not_fn(&v1::Case::sample));
    All.set_omitted_count(Cases.end() - End);
    Cases.erase(End, Cases.end());
  }
  if (All.cases().empty())
    return noCases(Context, All, Names, Targets);
  return All;
}

} // namespace regbench
