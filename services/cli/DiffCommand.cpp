// The command that shows how outputs differ.

#include "services/cli/Console.h"
#include "services/cli/Session.h"
#include "services/render/Listings.h"
#include "services/render/Render.h"
#include "services/render/Words.h"
#include "support/Arguments.h"
#include "support/DiffKinds.h"
#include "support/Error.h"
#include "support/Process.h"
#include "support/Targets.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::cli {
namespace {

/// A name may also be the start of several, as "liveins" is.
Error addKinds(StringRef Name, v1::ListDiffsRequest &Request) {
  const int Before = Request.kinds_size();
  std::vector<StringRef> Names;
  for (const DiffKindInfo &Kind : diffKinds()) {
    Names.push_back(Kind.Name);
    if ((Kind.Name + "-").str().starts_with(Name.trim().lower() + "-"))
      Request.add_kinds(Kind.Kind);
  }
  if (Request.kinds_size() == Before)
    return inputError("unknown kind '" + Name + "'; choose from " +
                      join(Names, ", "));
  return Error::success();
}

Expected<v1::ListDiffsRequest> diffRequest(const DiffOptions &Options) {
  v1::ListDiffsRequest Request;
  for (StringRef Name : Options.Kinds)
    RETURN_IF_ERROR(addKinds(Name, Request));
  ASSIGN_OR_RETURN(const auto Targets, canonicalTargets(Options.Targets));
  Request.mutable_targets()->Assign(Targets.begin(), Targets.end());
  if (!Options.Path.empty())
    Request.set_path(globOver(Options.Path));
  Request.set_omit_texts(Options.List);
  return Request;
}

/// Narrows \p Request to what is more than live-ins, if the run has any such
/// thing, and gives the number of cases that this leaves out.
uint64_t leaveOutLiveIns(const v1::Report &Report,
                         v1::ListDiffsRequest &Request) {
  uint64_t LiveIns = 0;
  for (const v1::DiffGroup &Group : Report.diff_groups()) {
    if (isLiveInsOnly(Group.kind()))
      LiveIns += Group.cases();
    else if (!is_contained(Request.kinds(), Group.kind()))
      Request.add_kinds(Group.kind());
  }
  return Request.kinds().empty() ? 0 : LiveIns;
}

} // namespace

Error showDiffs(const RunAddress &Address, const DiffOptions &Options) {
  if (Options.FailingTests)
    return showUpdateCommands(Address);
  ASSIGN_OR_RETURN(v1::ListDiffsRequest Request, diffRequest(Options));
  const bool Unfiltered =
      !Options.All && Options.Kinds.empty() && Options.Path.empty();
  v1::Report Report;
  Repeated<v1::Diff> Diffs;
  uint64_t LeftOut = 0;
  RETURN_IF_ERROR(
      withRun(Address, [&](Session &Open, const v1::Run &Run) -> Error {
        ASSIGN_OR_RETURN(Report, Open.client().report(Run.name()));

        Request.set_parent(Run.name());
        LeftOut = Unfiltered ? leaveOutLiveIns(Report, Request) : 0;
        ASSIGN_OR_RETURN(Diffs, Open.client().diffs(Request));
        return Error::success();
      }));

  const bool Color = outputHasColor();
  if (Diffs.empty())
    tell(Report.diff_groups().empty() ? "no output differs"
                                      : "no diff matches");
  else if (Options.List)
    RETURN_IF_ERROR(writeOutput(
        renderDiffList({Diffs.data(), size_t(Diffs.size())}, Color)));
  else
    for (const v1::Diff &Diff : Diffs)
      RETURN_IF_ERROR(
          writeOutput(renderDiff(Diff, Options.FirstPass, Color) + "\n"));
  if (LeftOut)
    tell("not shown: " + counted(LeftOut, "case") +
         " with only live-ins changed; add --all or --kind liveins");
  if (Report.partial())
    tell("the run has not finished, so there may be more");
  return Error::success();
}

} // namespace regbench::cli
