// Makes a run's plan, once its compilers are built.

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Targets.h"
#include "workers/agent/BranchSample.h"
#include "workers/agent/Tasks.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {

/// A flag that llc does not know would otherwise fail every case.
static Error checkFlags(Bench &Place, v1::Side Side,
                        const std::stop_token &Stop) {
  Invocation Empty{.Args = Place.session().Flags[Side],
                   .Folder = Place.folder(),
                   .Native = true};
  ASSIGN_OR_RETURN(Probe * Llc,
                   Place.probe(*Place.session().Compilers[Side], 0, ""));
  ASSIGN_OR_RETURN(const Execution Run, Llc->run(Empty, Stop));
  const StringRef Complaint = StringRef(Run.Result.Stderr).split('\n').first;
  if (Run.Result.succeeded() || !(Complaint.contains("Unknown command line") ||
                                  Complaint.contains(" option: ")))
    return Error::success();
  return inputError(
      Twine("correct ") +
      (Side == v1::SIDE_BASE ? "--base-arg" : "--head-arg") +
      ", which that side rejects: " + toText(Complaint.split("  Try:").first));
}

/// The session's changed lines, with those that static initializers execute.
static Expected<v1::ChangeCoverage> traceStartUp(Bench &Workbench,
                                                 const std::stop_token &Stop) {
  const Session &S = Workbench.session();
  v1::ChangeCoverage Changes = S.Trace.Changes;
  if (S.Trace.Addresses.empty())
    return Changes;
  ASSIGN_OR_RETURN(const Path Llc, S.Checked.Head->llc(0));
  ASSIGN_OR_RETURN(const Execution Run,
                   Probe::create({.Compiler = Llc,
                                  .Traced = S.Trace.Addresses,
                                  .OnlyInitializers = true})
                       ->run({.Folder = Workbench.folder()}, Stop));
  std::vector<v1::ChangedLine *> Lines;
  for (v1::ChangedFile &File : *Changes.mutable_files())
    append_range(Lines, make_pointer_range(*File.mutable_lines()));
  for (const auto &[Index, Line] : enumerate(S.Trace.LineIndexes))
    if (Index / 8 < Run.Entered.size() &&
        (Run.Entered[Index / 8] >> Index % 8 & 1))
      Lines[Line]->set_at_start_up(true);
  return Changes;
}

/// Whether the probe sees a pass when \p Side compiles a function for \p
/// Target. A run that fails or is not counted is no evidence against that.
static Expected<bool> hasPassBoundaries(Bench &Workbench, v1::Side Side,
                                        StringRef Target,
                                        const std::stop_token &Stop) {
  const Path Input = Workbench.folder() / "passes.ll";
  RETURN_IF_ERROR(writeFile(Input, "define void @f() {\n  ret void\n}\n"));
  Invocation Compile{.Args = Workbench.session().Flags[Side],
                     .Folder = Workbench.folder(),
                     .StdinFile = Input.filename()};
  Compile.Args.push_back("-mtriple=" + typicalTriple(Target).str());
  ASSIGN_OR_RETURN(
      Probe * Llc,
      Workbench.probe(*Workbench.session().Compilers[Side], 0, ""));
  ASSIGN_OR_RETURN(const Execution Run, Llc->run(Compile, Stop));
  RETURN_IF_ERROR(removeAll(Input));
  return !Run.Result.succeeded() || Run.Rows.empty() ||
         any_of(make_first_range(Run.Rows), [](std::string_view Row) {
           return Row != OutsidePassesRow && Row != VerifierRow;
         });
}

Expected<v1::Plan> prepare(Bench &Place, const std::stop_token &Stop) {
  for (const v1::Side Side : BothSides)
    RETURN_IF_ERROR(checkFlags(Place, Side, Stop));
  const Session &S = Place.session();
  v1::Plan Plan;
  *Plan.mutable_toolchain() = S.Suites.Toolchain;
  *Plan.mutable_environment() = S.Environment;
  ASSIGN_OR_RETURN(
      *Plan.mutable_case_list(),
      listCases(S.Suites, [&](v1::CaseList &List) { extendSample(S, List); }));
  if (!S.Suites.Submission.has_prebuilt()) {
    ASSIGN_OR_RETURN(*Plan.mutable_changes(), traceStartUp(Place, Stop));
  }

  for (const std::string &Target : S.Suites.Toolchain.targets())
    for (const v1::Side Side : BothSides) {
      ASSIGN_OR_RETURN(const bool HasPasses,
                       hasPassBoundaries(Place, Side, Target, Stop));
      if (!HasPasses) {
        Plan.mutable_toolchain()->add_targets_without_passes(Target);
        break;
      }
    }
  return Plan;
}

} // namespace regbench
