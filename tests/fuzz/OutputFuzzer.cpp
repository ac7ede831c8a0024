// Feeds triage's parsers two outputs, which a form feed separates. The first
// byte picks the target.

#include "support/Targets.h"
#include "workers/triage/Classifier.h"
#include "workers/triage/Description.h"
#include "workers/triage/Failure.h"
#include "workers/triage/FirstPass.h"
#include "workers/triage/Quality.h"

using namespace regbench;
using namespace regbench::triage;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  if (Size == 0)
    return 0;
  const llvm::StringRef Target =
      defaultTargets()[uint8_t(Data[0]) % defaultTargets().size()];
  const auto [Old, New] = llvm::StringRef(Data + 1, Size - 1).split('\f');

  static const RegisterTable Table = RegisterTable::ofLinkedLlvm("ARM");
  const Outcome Base{.Stdout = Old.str(), .Stderr = Old.str()};
  const Outcome Head{.Status = 1, .Stdout = New.str(), .Stderr = New.str()};
  const Output Before(Base), After(Head);
  const std::vector<Change> Changes =
      classify(Before, After, Target, [] { return TablePair{Table, Table}; });
  if (Old == New && !Changes.empty())
    __builtin_trap();

  v1::Diff Diff;
  describeChanges(Changes, Diff);
  failureOf(Head);
  firstDivergence(Old, New, "f");
  FiguresByFunction Figures = measureFunctions(New, {Target});
  readRemarks(Old, Figures);
  return 0;
}
