// The costs of a run, packed by target and row.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COSTTABLE_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_COSTTABLE_H

#include "regbench/v1/report.pb.h"
#include "regbench/v1/task.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <string>
#include <vector>

namespace regbench::analysis {

struct Cost {
  double Base = 0;
  double Head = 0;

  double change() const { return Head - Base; }
  double larger() const { return std::max(Base, Head); }
  Cost &operator+=(const Cost &Other) {
    Base += Other.Base;
    Head += Other.Head;
    return *this;
  }
};

/// One row's costs, unpacked, for the cases of one target or of all. A case is
/// named by its position in the plan. What was not measured is zero.
class Column {
public:
  /// Holds the cases whose slots are from \p First up to \p End.
  Column(llvm::ArrayRef<uint32_t> Slots, uint32_t First, uint32_t End)
      : Slots(Slots), First(First), Size(End - First) {}

  Cost at(uint32_t Case, unsigned Layout = 0) const {
    if (Layout >= Layers.size() || Layers[Layout].empty())
      return {};
    return Layers[Layout][Slots[Case] - First];
  }

  void add(uint32_t Case, unsigned Layout, Cost Value) {
    if (Layout >= Layers.size())
      Layers.resize(Layout + 1);
    if (Layers[Layout].empty())
      Layers[Layout].resize(Size);
    Layers[Layout][Slots[Case] - First] += Value;
  }

  Cost sum(llvm::ArrayRef<uint32_t> Cases, unsigned Layout = 0) const;

private:
  llvm::ArrayRef<uint32_t> Slots;
  uint32_t First;
  uint32_t Size;
  std::vector<std::vector<Cost>> Layers;
};

/// A pass on one target.
struct Row {
  std::string Target;
  std::string Name;
  /// Set if the base has it under another name.
  std::string BaseName;
  v1::Presence Presence = v1::PRESENCE_BOTH;
};

class CostTable {
public:
  /// Every case is due to be measured under the first \p FirstLayouts layouts.
  CostTable(const v1::CaseList &Cases, unsigned FirstLayouts);
  CostTable(const CostTable &) = delete;

  void add(const v1::ResultBatch &Batch);

  const v1::CaseList &cases() const { return Cases; }
  unsigned firstLayouts() const { return FirstLayouts; }

  bool has(uint32_t Case, unsigned Layout) const;
  /// Whether the case has all of the first layouts.
  bool isTimed(uint32_t Case) const;
  /// Whether some attempt to measure the case gave no sample.
  bool hasFailed(uint32_t Case) const { return States[Case].Failed; }
  /// Whether \p Case has a sample under each layout from 1 to \p LastLayout.
  bool hasRepeats(uint32_t Case, unsigned LastLayout) const;
  /// Whether such a sample is missing and can still be measured.
  bool isPending(uint32_t Case, unsigned LastLayout) const {
    return !hasFailed(Case) && !hasRepeats(Case, LastLayout);
  }
  /// Whether under layout 0 every row that executed no changed line has exactly
  /// equal costs. The sides then show no sign of having had different
  /// addresses.
  bool isChangeIsolated(uint32_t Case) const {
    return States[Case].IsChangeIsolated;
  }
  /// A number in (0, 1] that depends on the case's name alone.
  double lot(uint32_t Case) const { return States[Case].Lot; }

  /// In order of name.
  std::vector<std::string> rowNames(const std::string &Target) const;
  Column column(const Row &Pass) const;

  /// Each case's sum over its rows, without the machine verifier.
  const Column &totals() const { return Totals; }
  const Column &outsidePasses() const { return Outside; }
  const Column &peakBytes() const { return Peaks; }
  /// An empty column for the cases of all targets.
  Column blank() const { return {Slots, 0, uint32_t(Slots.size())}; }

private:
  struct TargetRows {
    uint32_t FirstSlot = 0;
    uint32_t EndSlot = 0;
    /// For each cell: case, layout, base, and head less base, in LEB128.
    llvm::StringMap<std::vector<uint8_t>> Cells;
  };
  struct CaseState {
    TargetRows *Target = nullptr;
    llvm::SmallVector<uint32_t, 2> Layouts;
    double Lot = 1;
    bool Failed = false;
    bool IsChangeIsolated = false;
  };

  const v1::CaseList &Cases;
  unsigned FirstLayouts;
  std::map<std::string, TargetRows> Targets;
  std::vector<CaseState> States;
  /// Numbers the cases so that those of one target are together.
  std::vector<uint32_t> Slots;
  Column Totals;
  Column Outside;
  Column Peaks;
};

} // namespace regbench::analysis

#endif
