// Reads figures from instructions and from the comments that llc writes.

#include "workers/triage/Quality.h"

#include "workers/triage/Prologue.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;

namespace regbench::triage {
namespace {

/// Packet braces and assignments to symbols are no instructions.
bool isInstruction(const Statement &S, StringRef Target) {
  return S.Is == Role::Instruction && S.Text != "{" &&
         !S.Text.starts_with("}") &&
         (Target == "Hexagon" || !S.Text.contains(" = "));
}

Figures countStatements(ArrayRef<Statement> Function, StringRef Target) {
  Figures Out;
  Out[Instructions] = Out[Spills] = Out[Reloads] = 0;
  for (const Statement &S : Function) {
    if (isInstruction(S, Target)) {
      ++*Out[Instructions];
    } else if (S.Is == Role::Note &&
               (S.Text.contains("-byte ") || S.Text.contains("-size "))) {
      *Out[Spills] += S.Text.ends_with(" Spill");
      *Out[Reloads] += S.Text.ends_with(" Reload");
    }
  }
  Out[StackBytes] = prologueBytes(Function, Target);
  if (Target == "AArch64")
    Out[CodeBytes] = 4 * *Out[Instructions];
  return Out;
}

/// AMDGPU prints these after a function. One that depends on a callee can be an
/// expression, and stays unknown.
void readResourceComments(ArrayRef<Statement> After, Figures &Out) {
  for (const Statement &S : After) {
    StringRef Text = S.Text;
    if (S.Is != Role::Note || !Text.consume_front("; "))
      continue;
    const StringRef Name = Text.take_front(Text.find_first_of(": "));
    const Metric Which = StringSwitch<Metric>(Name)
                             .Case("codeLenInByte", CodeBytes)
                             .Case("NumVgprs", Vgprs)
                             .Cases({"TotalNumSgprs", "NumSgprs"}, Sgprs)
                             .Case("ScratchSize", ScratchBytes)
                             .Case("Occupancy", Occupancy)
                             .Default(MetricCount);
    uint64_t Value = 0;
    if (Which != MetricCount &&
        !Text.drop_front(Name.size()).ltrim(":= ").getAsInteger(10, Value))
      Out[Which] = Value;
  }
  Out[StackBytes] = Out[ScratchBytes];
}

} // namespace

FiguresByFunction measureFunctions(StringRef Text, Machine For) {
  FiguresByFunction Functions;
  if (formatOf(Text) != Format::Assembly)
    return Functions;
  const Listing Whole = splitListing(Text, Format::Assembly);
  if (Whole.CommentMarker.empty())
    return Functions;
  CodeSizer Sizer(For, Text);
  std::vector<Figures *> InOrder;
  for (const Part &Piece : Whole.Parts) {
    const std::vector<Statement> Statements = statementsOf(Whole, Piece);
    Sizer.add(Statements, !Piece.Function.empty());
    if (!Piece.Function.empty())
      InOrder.push_back(&(Functions[Piece.Function.str()] =
                              countStatements(Statements, For.Target)));
    else if (For.Target == "AMDGPU" && !InOrder.empty())
      readResourceComments(Statements, *InOrder.back());
  }
  for (const auto [Function, Size] : zip(InOrder, Sizer.sizes()))
    if (Size)
      (*Function)[CodeBytes] = Size;
  return Functions;
}

/// Adds the costs in a remark such as "2 spills 1.5e+00 total spills cost
/// generated in function" to \p Costs, which count executions in one call.
static void addAllocatorCosts(StringRef Remark,
                              std::map<Metric, double> &Costs) {
  if (!Remark.consume_back("generated in function"))
    return;
  for (const StringRef Item : split(Remark, " cost")) {
    const auto [Before, Kind] = Item.rsplit(" total ");
    if (double Cost = 0;
        !Kind.empty() && to_float(Before.rsplit(' ').second, Cost) && Cost > 0)
      Costs[Kind.ends_with("spills")    ? WeightedSpills
            : Kind.ends_with("reloads") ? WeightedReloads
                                        : WeightedCopies] += Cost;
  }
}

void readRemarks(StringRef Stderr, FiguresByFunction &Functions) {
  // The limit keeps sums exact, however deep a nest of loops is.
  constexpr double CallCount = 100, MaxExecutions = 1e13;
  // The allocator names no function, but the next remark on a frame does.
  std::map<Metric, double> Costs;
  for (Figures &Function : make_second_range(Functions))
    Function[StackBytes].reset();
  while (!Stderr.empty()) {
    const StringRef Line = takeLine(Stderr);
    addAllocatorCosts(Line, Costs);
    auto [Before, Name] = Line.split(" stack bytes in function '");
    Name.consume_front("\1");
    uint64_t Bytes = 0;
    if (!Name.consume_back("'") ||
        Before.rsplit(' ').second.getAsInteger(10, Bytes))
      continue;
    if (const auto It = Functions.find(Name); It != Functions.end()) {
      It->second[StackBytes] = Bytes;
      for (const Metric Each :
           {WeightedSpills, WeightedReloads, WeightedCopies})
        It->second[Each] =
            std::llround(std::min(CallCount * Costs[Each], MaxExecutions));
    }
    Costs.clear();
  }
}

void keepCommonFigures(Figures &Base, Figures &Head) {
  for (auto [Old, New] : zip(Base, Head))
    if (!Old || !New)
      Old = New = std::nullopt;
}

void addFunction(const Figures &Function, v1::CodeQuality &Sum) {
  const auto Value = [&](Metric Which) { return Function[Which].value_or(0); };
  Sum.set_functions(Sum.functions() + 1);
  Sum.set_instructions(Sum.instructions() + Value(Instructions));
  Sum.set_code_bytes(Sum.code_bytes() + Value(CodeBytes));
  Sum.set_spills(Sum.spills() + Value(Spills));
  Sum.set_reloads(Sum.reloads() + Value(Reloads));
  Sum.set_stack_bytes(Sum.stack_bytes() + Value(StackBytes));
  Sum.set_vgprs(Sum.vgprs() + Value(Vgprs));
  Sum.set_sgprs(Sum.sgprs() + Value(Sgprs));
  Sum.set_scratch_bytes(Sum.scratch_bytes() + Value(ScratchBytes));
  Sum.set_occupancy(Sum.occupancy() + Value(Occupancy));
  Sum.set_weighted_spills(Sum.weighted_spills() + Value(WeightedSpills));
  Sum.set_weighted_reloads(Sum.weighted_reloads() + Value(WeightedReloads));
  Sum.set_weighted_copies(Sum.weighted_copies() + Value(WeightedCopies));
}

} // namespace regbench::triage
