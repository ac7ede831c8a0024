// Gives the classifier's CPU time on outputs of 12 to 100 MB, in shapes that
// could make it quadratic.

#include "support/DiffKinds.h"
#include "workers/triage/Classifier.h"
#include "workers/triage/Description.h"

#include "llvm/Support/FormatVariadic.h"

#include <ctime>

using namespace llvm;
using namespace regbench;
using namespace regbench::triage;

namespace {

/// A piece of output, in which {0} counts up and {1} differs between the sides.
struct Shape {
  const char *Name, *Start, *Piece, *Base, *Head;
};

constexpr const char *Function = "\t.globl\tf @ -- Begin function f\nf:\n";
constexpr Shape Shapes[] = {
    {"one function, renamed", Function, "\tadd\t{1}, r2, #{0}\n", "r4", "r5"},
    {"one function, every line changed", Function, "\t{1}\tr1, r2, #{0}\n",
     "add", "sub"},
    {"many functions", "",
     "\t.globl\tf{0} @ -- Begin function f{0}\nf{0}:\n\t{1}\tr0, r1\n"
     " @ -- End function\n",
     "mov", "mvn"},
    {"many blocks with live-ins", "---\nname: f\nbody: |\n",
     "  bb.{0}:\n    liveins: {1}\n    BX_RET\n", "$d0", "$s0, $s1"}};

} // namespace

int main() {
  const RegisterTable Table = RegisterTable::ofLinkedLlvm("ARM");
  for (const Shape &Each : Shapes) {
    outs() << Each.Name << ":";
    v1::Diff Diff;
    for (const size_t Megabytes : {12, 25, 50, 100}) {
      Outcome Base{.Stdout = Each.Start}, Head = Base;
      for (unsigned I = 0; Base.Stdout.size() < Megabytes * 1000000; ++I) {
        Base.Stdout += formatv(Each.Piece, I, Each.Base);
        Head.Stdout += formatv(Each.Piece, I, Each.Head);
      }
      const std::clock_t Start = std::clock();
      const Output Old(Base), New(Head);
      Diff.Clear();
      describeChanges(
          classify(Old, New, "ARM", [&] { return TablePair{Table, Table}; }),
          Diff);
      const double Seconds = double(std::clock() - Start) / CLOCKS_PER_SEC;
      outs() << formatv("  {0} MB {1:f2} s", Megabytes, Seconds);
    }
    outs() << "  (" << describe(Diff.kind()).Name << ")\n";
  }
}
