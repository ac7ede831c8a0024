#include "services/cli/Selection.h"

#include "services/render/Summary.h"
#include "services/render/Words.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Targets.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::cli {

std::string simplifyName(StringRef Name) {
  std::string Kept = Name.lower();
  erase_if(Kept, std::not_fn(isAlnum));
  return Kept;
}

Expected<const v1::Comparison *>
choosePass(const v1::Report &Report, StringRef Name, StringRef TargetName) {
  std::string Target;
  if (!TargetName.empty()) {
    ASSIGN_OR_RETURN(Target, canonicalTarget(TargetName));
  }
  std::vector<const v1::Comparison *> Passes = flaggedPasses(Report);
  if (!Name.empty())
    append_range(Passes, make_pointer_range(Report.passes()));
  erase_if(Passes, [&](const v1::Comparison *Pass) {
    return (!Target.empty() && Pass->target() != Target) ||
           !StringRef(simplifyName(Pass->name())).contains(simplifyName(Name));
  });
  const std::string Scope = Target.empty() ? "" : " on " + Target;
  if (Passes.empty() && Name.empty())
    return inputError("no pass is slower or faster" + Scope +
                      "; to profile one anyway, give --pass and --case");
  if (Passes.empty())
    return inputError("no pass named like '" + Name + "' ran" + Scope +
                      "; the HTML and JSON reports list the passes");
  const auto Exact = find_if(
      Passes, [&](const v1::Comparison *Pass) { return Pass->name() == Name; });
  return Exact == Passes.end() ? Passes.front() : *Exact;
}

Expected<std::string> chooseCase(Client &Api, const v1::Run &Run,
                                 const std::string &Given) {
  v1::ListDiffsRequest Request;
  Request.set_parent(Run.name());
  Request.set_path(globOver(Given));
  Request.set_omit_texts(true);
  ASSIGN_OR_RETURN(const auto Diffs, Api.diffs(Request));
  for (const v1::Diff &Diff : Diffs)
    if (Diff.case_name() == Given || shortPath(Diff.case_name()) == Given)
      return Diff.case_name();
  // What ends in a number, as "add.ll:3" does, names one case exactly.
  const StringRef Line = StringRef(Given).rsplit(':').second;
  const bool NamesLine = !Line.empty() && all_of(Line, isDigit);
  const v1::Diff *Chosen = nullptr;
  for (const v1::Diff &Diff : Diffs) {
    if (NamesLine && !Diff.case_name().ends_with(Given))
      continue;
    if (Chosen && Chosen->file() != Diff.file())
      return inputError("'" + Given + "' matches both " + Chosen->file() +
                        " and " + Diff.file() + "; give more of the name");
    Chosen = Chosen ? Chosen : &Diff;
  }
  return Chosen ? Chosen->case_name() : toText(Given);
}

} // namespace regbench::cli
