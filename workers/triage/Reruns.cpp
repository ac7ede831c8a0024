// Reads and edits the arguments of llc.

#include "workers/triage/Reruns.h"

#include "support/Arguments.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

/// Of the options that are looked at here, those that need a value.
bool valueFollows(StringRef Arg) {
  return !Arg.contains('=') &&
         is_contained({"mtriple", "march", "print-after", "print-before",
                       "filter-print-funcs", "filter-passes"},
                      splitOption(Arg).first);
}

} // namespace

Expected<Outcome> rerunWith(Rerunner &Again, v1::Side Side,
                            ArrayRef<std::string> Options, unsigned Layout) {
  std::vector<std::string> Args = Again.arguments(Side);
  append_range(Args, Options);
  return Again.run(Side, Args, Layout);
}

std::optional<StringRef> optionValue(ArrayRef<std::string> Args,
                                     StringRef Name) {
  std::optional<StringRef> Value;
  for (size_t I = 0; I < Args.size(); ++I)
    if (splitOption(Args[I]).first == Name)
      Value = valueFollows(Args[I]) && I + 1 < Args.size()
                  ? StringRef(Args[I + 1])
                  : splitOption(Args[I]).second;
  return Value;
}

std::vector<std::string> withoutDumpOptions(ArrayRef<std::string> Args) {
  std::vector<std::string> Kept;
  for (size_t I = 0; I < Args.size(); ++I) {
    if (is_contained({"print-after", "print-before", "print-after-all",
                      "print-before-all", "print-after-isel", "print-changed",
                      "print-module-scope", "filter-print-funcs",
                      "filter-passes", "debug", "debug-pass-manager"},
                     splitOption(Args[I]).first))
      I += valueFollows(Args[I]);
    else
      Kept.push_back(Args[I]);
  }
  return Kept;
}

} // namespace regbench::triage
