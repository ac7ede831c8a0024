#include "workers/explain/CallTree.h"

#include "support/Bytes.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cmath>

using namespace llvm;

namespace regbench {

constexpr size_t MaxNodeCount = 1000;
/// A node is listed if it has this fraction of the largest change or of the
/// cost.
constexpr double MinShare = 0.002;

uint32_t CallTree::getChild(uint32_t Parent, const std::string *Function) {
  const auto [It, IsNew] =
      Children.try_emplace({Parent, Function}, Nodes.size());
  if (IsNew)
    Nodes.push_back({Parent, Function});
  return It->second;
}

void CallTree::addLineCost(uint32_t Node, const SourceLine *Line, v1::Side Side,
                           double Cost) {
  auto &Changes = Nodes[Node].LineChanges;
  auto *It =
      find_if(Changes, [&](const auto &Entry) { return Entry.first == Line; });
  if (It == Changes.end())
    It = &Changes.emplace_back(Line, 0);
  It->second += Side == v1::SIDE_HEAD ? Cost : -Cost;
}

static double getChangeSize(const PerSide<double> &Cost) {
  return std::abs(Cost.Head - Cost.Base);
}

std::map<uint32_t, std::vector<uint32_t>> CallTree::selectChildren() const {
  // A parent ranks no lower than its children, whose changes can cancel out.
  std::vector<double> Ranks(Nodes.size());
  double MaxChange = 1;
  for (const Node &Each : Nodes)
    MaxChange = std::max(MaxChange, getChangeSize(Each.Cost));
  const double Total = Nodes[Root].Cost.Base + Nodes[Root].Cost.Head;
  std::vector<uint32_t> Selected;
  for (uint32_t Index = Nodes.size() - 1; Index != Root; --Index) {
    const Node &Each = Nodes[Index];
    Ranks[Index] = std::max({Ranks[Index], getChangeSize(Each.Cost) / MaxChange,
                             (Each.Cost.Base + Each.Cost.Head) / Total});
    Ranks[Each.Parent] = std::max(Ranks[Each.Parent], Ranks[Index]);
    if (Ranks[Index] >= MinShare)
      Selected.push_back(Index);
  }
  std::ranges::sort(Selected, {}, [&](uint32_t Index) {
    return std::pair(-Ranks[Index], Index);
  });
  Selected.resize(std::min(Selected.size(), MaxNodeCount - 1));
  std::ranges::stable_sort(Selected, std::greater(), [&](uint32_t Index) {
    return getChangeSize(Nodes[Index].Cost);
  });

  std::map<uint32_t, std::vector<uint32_t>> Result;
  for (const uint32_t Index : Selected)
    Result[Nodes[Index].Parent].push_back(Index);
  return Result;
}

void CallTree::writeNodes(v1::Explanation &Result) {
  for (const Node &Each : reverse(drop_begin(Nodes)))
    for (const v1::Side Side : BothSides)
      Nodes[Each.Parent].Cost[Side] += Each.Cost[Side];
  Result.set_base(Nodes[Root].Cost.Base);
  Result.set_head(Nodes[Root].Cost.Head);

  auto Listed = selectChildren();
  for (std::vector<std::pair<uint32_t, uint32_t>> Stack = {{Root, 0}};
       !Stack.empty();) {
    const auto [Index, Depth] = Stack.back();
    Stack.pop_back();
    for (const uint32_t Child : reverse(Listed[Index]))
      Stack.emplace_back(Child, Depth + 1);

    const Node &Each = Nodes[Index];
    v1::CallTreeNode &Added = *Result.add_call_tree();
    Added.set_depth(Depth);
    Added.set_function(Each.Function ? *Each.Function : Result.pass());
    Added.set_base(Each.Cost.Base);
    Added.set_head(Each.Cost.Head);
    Added.set_base_calls(Each.Calls.Base);
    Added.set_head_calls(Each.Calls.Head);
    if (Each.LineChanges.empty())
      continue;
    // A removed line has no number in the head's file.
    const SourceLine &Line =
        *std::ranges::max(Each.LineChanges, {}, [](const auto &Entry) {
           return std::pair(!Entry.first->IsRemoved, std::abs(Entry.second));
         }).first;
    Added.set_file(toText(Line.File));
    Added.set_line(Line.Line);
    Added.set_is_changed(Line.IsChanged);
  }
}

} // namespace regbench
