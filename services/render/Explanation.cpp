#include "services/render/Explanation.h"

#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "support/FunctionNames.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <format>

using namespace llvm;

namespace regbench::cli {
namespace {

constexpr size_t MaxLineCount = 8, MaxNodeCount = 24, MaxFunctionCount = 5;
constexpr size_t MaxNameColumns = 60;
/// A node is shown if it has this fraction of the largest change.
constexpr double MinNodeShare = 0.02;

Row createCostRow(double Change, double Base, double Head,
                  std::vector<std::string> OtherCells) {
  Row Result{
      {(Change > 0 ? "+" : "") + scaled(Change), scaled(Base), scaled(Head)},
      Change > 0   ? Tone::Bad
      : Change < 0 ? Tone::Good
                   : Tone::Plain};
  append_range(Result.Cells, OtherCells);
  return Result;
}

template <typename CostT>
Row createCostRow(const CostT &Cost, std::vector<std::string> OtherCells) {
  return createCostRow(Cost.head() - Cost.base(), Cost.base(), Cost.head(),
                       std::move(OtherCells));
}

void writeTable(TerminalWriter &Out, StringRef Title,
                ArrayRef<Column> OtherColumns, ArrayRef<Row> Rows) {
  if (Rows.empty())
    return;
  std::vector<Column> Columns = {
      {"change", true}, {"base", true}, {"head", true}};
  append_range(Columns, OtherColumns);
  Out.line();
  Out.line(Title);
  Out.table(Columns, Rows, 2);
}

std::string truncateText(StringRef Text, size_t MaxColumns = MaxNameColumns) {
  const std::string Printable = printable(Text);
  return fitting(Printable, MaxColumns).size() == Printable.size()
             ? Printable
             : fitting(Printable, MaxColumns - 3).str() + "...";
}

template <typename PositionT>
std::string formatPosition(const PositionT &Position) {
  if (!Position.line())
    return "";
  return sys::path::filename(Position.file()).str() + ":" +
         utostr(Position.line()) + (Position.is_changed() ? " *" : "");
}

std::vector<Row> createLineRows(const v1::Explanation &Explanation) {
  std::vector<Row> Rows;
  for (const v1::LineCost &Line : Explanation.lines())
    if (Rows.size() < MaxLineCount)
      Rows.push_back(createCostRow(
          Line.change(), Line.base(), Line.head(),
          {formatPosition(Line) + (Line.is_removed() ? " removed" : ""),
           truncateText(Line.text().empty() ? Line.function() : Line.text())}));
  return Rows;
}

/// The index of each node's parent. The root is its own.
std::vector<int> findParents(const v1::Explanation &Explanation) {
  std::vector<int> Parents, Ancestors;
  for (const auto &[Index, Node] : enumerate(Explanation.call_tree())) {
    Ancestors.resize(
        std::min<size_t>(Ancestors.size(), std::max(Node.depth(), 1U)));
    Parents.push_back(Ancestors.empty() ? 0 : Ancestors.back());
    Ancestors.push_back(Index);
  }
  return Parents;
}

std::vector<Row> createTreeRows(const v1::Explanation &Explanation) {
  const auto &Nodes = Explanation.call_tree();
  const std::vector<int> Parents = findParents(Explanation);
  // The largest change in each subtree, so that a node is shown with its
  // callers.
  std::vector<double> Ranks(Nodes.size());
  for (int Index = Nodes.size() - 1; Index >= 0; --Index) {
    Ranks[Index] = std::max(
        Ranks[Index], std::abs(Nodes[Index].head() - Nodes[Index].base()));
    Ranks[Parents[Index]] = std::max(Ranks[Parents[Index]], Ranks[Index]);
  }
  auto Shown = to_vector(seq(Nodes.size()));
  erase_if(Shown, [&](int Index) {
    return Index && Ranks[Index] <= MinNodeShare * Ranks[0];
  });
  stable_sort(Shown, [&](int A, int B) { return Ranks[A] > Ranks[B]; });
  Shown.truncate(std::min(Shown.size(), MaxNodeCount));
  sort(Shown);

  std::vector<Row> Rows;
  for (const int Index : Shown) {
    const v1::CallTreeNode &Node = Nodes[Index];
    const std::string Calls =
        !Node.base_calls() && !Node.head_calls() ? ""
        : Node.base_calls() == Node.head_calls()
            ? grouped(Node.head_calls())
            : grouped(Node.base_calls()) + " to " + grouped(Node.head_calls());
    const std::string Position = formatPosition(Node);
    Rows.push_back(createCostRow(
        Node,
        {Calls, std::string(std::min<size_t>(Node.depth(), MaxNodeCount), ' ') +
                    truncateText(Node.function()) +
                    (Position.empty() ? "" : "  " + Position)}));
  }
  return Rows;
}

std::vector<Row> createFunctionRows(
    const google::protobuf::RepeatedPtrField<v1::FunctionCost> &Functions) {
  std::vector<Row> Rows;
  for (const v1::FunctionCost &Cost : Functions)
    if (Rows.size() < MaxFunctionCount)
      Rows.push_back(
          createCostRow(Cost, {shortenFunctionName(Cost.function())}));
  return Rows;
}

} // namespace

std::string renderExplanation(const v1::Comparison &Pass,
                              const v1::Explanation &Explanation, bool Color) {
  TerminalWriter Out(Color);
  Out.line(Pass.name() + " on " + Explanation.target() + ": " +
               verdictName(Pass.verdict()).str() + ", " +
               signedPercent(Pass.change_percent()) + " ±" +
               percent(Pass.margin_percent()),
           Tone::Strong);
  Out.line("Instructions on " + Explanation.case_name() +
           ". The branch changes the lines with a *.");
  if (!Explanation.lines_problem().empty())
    Out.line("Source lines are missing: " + Explanation.lines_problem() + ".",
             Tone::Warning);
  writeTable(Out,
             "Lines, with the code that they call:", {{"line"}, {"source"}},
             createLineRows(Explanation));
  writeTable(Out,
             "Call tree; a function with no calls is inlined or tail-called:",
             {{"calls", true}, {"function"}}, createTreeRows(Explanation));
  writeTable(Out, "Functions of the compiler, without their callees:",
             {{"function"}}, createFunctionRows(Explanation.functions()));
  writeTable(Out, "Functions of the input:", {{"input function"}},
             createFunctionRows(Explanation.input_functions()));
  std::vector<Row> Cases;
  for (const v1::CaseCost &Cost : Pass.top_cases())
    Cases.push_back(createCostRow(Cost, {Cost.case_name()}));
  writeTable(Out, "The cases that contribute most:", {{"case"}}, Cases);
  return Out.text();
}

std::string renderCollapsedStacks(const v1::Explanation &Explanation) {
  struct Stack {
    std::string Names;
    double Base, Head;
  };
  std::vector<Stack> Stacks;
  for (const auto &[Node, Parent] :
       zip(Explanation.call_tree(), findParents(Explanation))) {
    std::string Name = printable(Node.function());
    std::ranges::replace(Name, ';', ',');
    if (!Stacks.empty()) {
      Name = Stacks[Parent].Names + ";" + Name;
      Stacks[Parent].Base -= Node.base();
      Stacks[Parent].Head -= Node.head();
    }
    Stacks.push_back({std::move(Name), Node.base(), Node.head()});
  }
  std::string Text;
  for (const auto &[Names, Base, Head] : Stacks)
    if (Base || Head)
      Text += std::format("{} {:.0f} {:.0f}\n", Names, Base, Head);
  return Text;
}

} // namespace regbench::cli
