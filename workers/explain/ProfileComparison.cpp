#include "workers/explain/ProfileComparison.h"

#include "support/Bytes.h"
#include "support/FunctionNames.h"
#include "workers/explain/CallTree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <algorithm>
#include <cmath>

using namespace llvm;

namespace regbench {
namespace {

constexpr size_t MaxListedCount = 50;
constexpr size_t MaxTextBytes = 200;
/// A line is listed if it has this fraction of the largest change of a line.
constexpr double MinLineShare = 0.005;

/// The cost of each frame with its callees.
std::vector<double> sumFrames(const RowProfile &Profile) {
  std::vector<double> Sums(Profile.Frames.size());
  for (const probe::ProfileCount &Count : Profile.Counts)
    for (const RowProfile::Instruction &Each : Profile.Blocks.at(Count.Block))
      Sums[Count.Frame] += double(Count.ExecutionCount) * Each.Weight;
  for (size_t Index = Sums.size(); Index-- > 1;)
    Sums[Profile.Frames[Index].Parent] += Sums[Index];
  return Sums;
}

/// A function at a position in it. Line is null if that is unknown.
struct StackFrame {
  const std::string *Function = nullptr;
  const SourceLine *Line = nullptr;

  /// An instruction is charged to the innermost line of the highest rank.
  int getRank() const {
    return Line ? 1 + Line->IsInEditedFile + Line->IsChanged : 0;
  }
  auto operator<=>(const StackFrame &) const = default;
};

/// The inlined frames at an instruction, outermost first.
using InlineStack = std::vector<StackFrame>;

class ProfileMerger {
public:
  explicit ProfileMerger(LineMap &Sources) : Sources(Sources) {}

  Error addSide(v1::Side Side, const RowProfile &Profile,
                const FunctionLines &Lines) {
    // The weight of each run of instructions that have one inline stack.
    DenseMap<uint64_t, std::vector<std::pair<const InlineStack *, uint32_t>>>
        Blocks;
    for (const auto &[Number, Instructions] : Profile.Blocks)
      for (const RowProfile::Instruction &Each : Instructions) {
        ASSIGN_OR_RETURN(const InlineStack *Stack,
                         resolveAddress(Side, Profile.Symbols[Each.Symbol],
                                        Each.Address, Lines));
        auto &Runs = Blocks[Number];
        if (Runs.empty() || Runs.back().first != Stack)
          Runs.emplace_back(Stack, 0);
        Runs.back().second += Each.Weight;
      }

    const std::vector<double> Sums = sumFrames(Profile);
    std::vector<Context> Contexts(Profile.Frames.size());
    for (size_t Index = 1; Index < Contexts.size(); ++Index) {
      const probe::ProfileFrame &Frame = Profile.Frames[Index];
      Context &Callee = Contexts[Index];
      Callee =
          descend(Contexts[Frame.Parent], *Blocks[Frame.CallBlock].back().first,
                  Side, Sums[Index]);
      Callee.Function =
          Blocks[Frame.EntryBlock].front().first->front().Function;
      Callee.Node = Tree.getChild(Callee.Node, Callee.Function);
      Tree.addCalls(Callee.Node, Side, Frame.CallCount);
    }
    for (const probe::ProfileCount &Count : Profile.Counts)
      for (const auto &[Stack, Weight] : Blocks[Count.Block]) {
        const double Cost = double(Count.ExecutionCount) * Weight;
        const Context Leaf = descend(Contexts[Count.Frame], *Stack, Side, Cost);
        Tree.addCost(Leaf.Node, Side, Cost);
        LineCosts[Stack->back().Function][Leaf.Charged.Line][Side] += Cost;
        LineFunctions.try_emplace(Leaf.Charged.Line, Leaf.Charged.Function);
      }
    return Error::success();
  }

  Error writeResult(v1::Explanation &Result) {
    Tree.writeNodes(Result);
    const std::map<SourceLine, v1::LineCost> Costs = sumLines();
    double MaxChange = 0;
    for (const v1::LineCost &Cost : make_second_range(Costs))
      MaxChange = std::max(MaxChange, std::abs(Cost.change()));
    auto Ranked = to_vector(make_pointer_range(Costs));
    erase_if(Ranked, [&](const auto *Entry) {
      return std::abs(Entry->second.change()) <
             std::max(1.0, MinLineShare * MaxChange);
    });
    std::ranges::stable_sort(Ranked, std::greater(), [](const auto *Entry) {
      return std::pair(Entry->first.IsChanged,
                       std::abs(Entry->second.change()));
    });
    for (const auto &[Line, Cost] :
         make_pointee_range(ArrayRef(Ranked).take_front(MaxListedCount))) {
      v1::LineCost &Added = *Result.add_lines() = Cost;
      ASSIGN_OR_RETURN(const std::string Text, Sources.getText(Line));
      Added.set_text(toText(Text.substr(0, MaxTextBytes)));
      Added.set_file(toText(Line.File));
      Added.set_line(Line.Line);
      Added.set_is_changed(Line.IsChanged);
      Added.set_is_removed(Line.IsRemoved);
    }
    return Error::success();
  }

private:
  /// A position in the call tree.
  struct Context {
    uint32_t Node = CallTree::Root;
    /// The function of Node, if that was called and not inlined.
    const std::string *Function = nullptr;
    StackFrame Charged;
  };

  const std::string *internName(const std::string &Name) {
    const std::string *&Short = ShortNames[Name];
    if (!Short)
      Short = &*Names
                    .insert(toText(
                        shortenFunctionName(Name).substr(0, MaxTextBytes)))
                    .first;
    return Short;
  }

  Expected<const InlineStack *> resolveAddress(v1::Side Side,
                                               const ProfileSymbol &Symbol,
                                               uint64_t Address,
                                               const FunctionLines &Lines) {
    InlineStack Stack;
    for (const SourceFrame &Frame :
         Lines.findFrames(Symbol.Name, Symbol.Size, Address - Symbol.Address)) {
      ASSIGN_OR_RETURN(SourceLine Line,
                       Sources.mapLine(Side, Frame.File, Frame.Line));
      Stack.push_back(
          {internName(Frame.Function),
           Line.Line ? &*SourceLines.insert(std::move(Line)).first : nullptr});
    }
    if (Stack.empty())
      Stack.push_back({internName(Symbol.Name)});
    return &*Stacks.insert(std::move(Stack)).first;
  }

  /// Follows \p Stack down from \p Position, and adds \p Cost to its lines.
  /// After a tail call, the stack starts in another function than the one
  /// called.
  Context descend(Context Position, const InlineStack &Stack, v1::Side Side,
                  double Cost) {
    for (const StackFrame &Frame : Stack) {
      if (std::exchange(Position.Function, nullptr) != Frame.Function)
        Position.Node = Tree.getChild(Position.Node, Frame.Function);
      if (Frame.Line)
        Tree.addLineCost(Position.Node, Frame.Line, Side, Cost);
      if (Frame.getRank() >= Position.Charged.getRank())
        Position.Charged = Frame;
    }
    return Position;
  }

  /// The net change of each innermost function is shared between the lines that
  /// changed in its direction, so a call that only moves changes no line.
  std::map<SourceLine, v1::LineCost> sumLines() const {
    std::map<SourceLine, v1::LineCost> Result;
    for (const auto &ByLine : make_second_range(LineCosts)) {
      double Increase = 0, Decrease = 0;
      for (const auto &[Base, Head] : make_second_range(ByLine))
        (Head > Base ? Increase : Decrease) += std::abs(Head - Base);
      const double Moved = std::min(Increase, Decrease);
      for (const auto &[Line, Cost] : ByLine) {
        if (!Line)
          continue;
        v1::LineCost &Sum = Result[*Line];
        Sum.set_function(*LineFunctions.at(Line));
        Sum.set_base(Sum.base() + Cost.Base);
        Sum.set_head(Sum.head() + Cost.Head);
        if (const double Change = Cost.Head - Cost.Base)
          Sum.set_change(
              Sum.change() +
              std::round(Change *
                         (1 - Moved / (Change > 0 ? Increase : Decrease))));
      }
    }
    return Result;
  }

  LineMap &Sources;
  CallTree Tree;
  std::set<std::string> Names;
  StringMap<const std::string *> ShortNames;
  std::set<SourceLine> SourceLines;
  std::set<InlineStack> Stacks;
  /// By the innermost function, and by the line that is charged.
  DenseMap<const std::string *, DenseMap<const SourceLine *, PerSide<double>>>
      LineCosts;
  DenseMap<const SourceLine *, const std::string *> LineFunctions;
};

/// Lists the functions with the largest change, and then with the largest cost.
void addFunctions(
    const PerSide<Costs> &ByName, bool WithUnchanged,
    google::protobuf::RepeatedPtrField<v1::FunctionCost> &Result) {
  std::map<std::string, PerSide<double>> Functions;
  for (const v1::Side Side : BothSides)
    for (const auto &[Name, Cost] : ByName[Side])
      Functions[toText(demangle(Name))][Side] += Cost;
  auto Ranked = to_vector(make_pointer_range(Functions));
  std::ranges::stable_sort(Ranked, std::greater(), [](const auto *Entry) {
    return std::pair(std::abs(Entry->second.Head - Entry->second.Base),
                     Entry->second.Head);
  });
  for (const auto &[Name, Cost] :
       make_pointee_range(ArrayRef(Ranked).take_front(MaxListedCount))) {
    if (!WithUnchanged && Cost.Base == Cost.Head)
      break;
    v1::FunctionCost &Added = *Result.Add();
    Added.set_function(Name);
    Added.set_base(Cost.Base);
    Added.set_head(Cost.Head);
  }
}

} // namespace

FunctionWeights weighFunctions(const PerSide<RowProfile> &Profiles) {
  StringMap<double> SelfChanges, InclusiveChanges;
  for (const v1::Side Side : BothSides) {
    const RowProfile &Profile = Profiles[Side];
    const double Sign = Side == v1::SIDE_HEAD ? 1 : -1;
    for (const auto &[Name, Cost] : Profile.sumBySymbol())
      SelfChanges[Name] += Sign * Cost;
    const std::vector<double> Sums = sumFrames(Profile);
    for (size_t Index = 1; Index < Sums.size(); ++Index) {
      const uint32_t Symbol =
          Profile.Blocks.at(Profile.Frames[Index].EntryBlock).front().Symbol;
      InclusiveChanges[Profile.Symbols[Symbol].Name] += Sign * Sums[Index];
    }
  }
  FunctionWeights Weights;
  for (const auto &[Name, Change] : SelfChanges)
    if (Change != 0)
      Weights[Name] =
          std::max(std::abs(Change), std::abs(InclusiveChanges.lookup(Name)));
  return Weights;
}

Error compareProfiles(const PerSide<RowProfile> &Profiles,
                      const PerSide<FunctionLines> &Lines, LineMap &Sources,
                      v1::Explanation &Result) {
  addFunctions({Profiles.Base.sumBySymbol(), Profiles.Head.sumBySymbol()},
               /*WithUnchanged=*/false, *Result.mutable_functions());
  addFunctions({Profiles.Base.InputFunctions, Profiles.Head.InputFunctions},
               /*WithUnchanged=*/true, *Result.mutable_input_functions());
  ProfileMerger Merger(Sources);
  for (const v1::Side Side : {v1::SIDE_HEAD, v1::SIDE_BASE})
    RETURN_IF_ERROR(Merger.addSide(Side, Profiles[Side], Lines[Side]));
  return Merger.writeResult(Result);
}

} // namespace regbench
