// Packs costs as they arrive, and unpacks one row at a time.

#include "services/coordinator/analysis/CostTable.h"

#include "support/Rows.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

#include <cmath>

namespace regbench::analysis {

Cost Column::sum(llvm::ArrayRef<uint32_t> Cases, unsigned Layout) const {
  Cost Sum;
  for (uint32_t Case : Cases)
    Sum += at(Case, Layout);
  return Sum;
}

CostTable::CostTable(const v1::CaseList &Cases, unsigned FirstLayouts)
    : Cases(Cases), FirstLayouts(FirstLayouts), States(Cases.cases_size()),
      Slots(Cases.cases_size()), Totals(blank()), Outside(blank()),
      Peaks(blank()) {
  for (auto [Case, State, Slot] : llvm::zip(Cases.cases(), States, Slots)) {
    State.Target = &Targets[Case.target()];
    State.Lot = std::ldexp((llvm::xxh3_64bits(Case.name()) >> 32) + 1, -32);
    Slot = State.Target->EndSlot++;
  }
  uint32_t Next = 0;
  for (TargetRows &Target : llvm::make_second_range(Targets)) {
    Target.FirstSlot = Next;
    Next = Target.EndSlot += Next;
  }
  for (auto [State, Slot] : llvm::zip(States, Slots))
    Slot += State.Target->FirstSlot;
}

static void packCell(std::vector<uint8_t> &Cells, uint32_t Case,
                     uint32_t Layout, uint64_t Base, uint64_t Head) {
  uint8_t Bytes[32];
  uint8_t *End = Bytes;
  End += llvm::encodeULEB128(Case, End);
  End += llvm::encodeULEB128(Layout, End);
  End += llvm::encodeULEB128(Base, End);
  End += llvm::encodeSLEB128(int64_t(Head - Base), End);
  Cells.insert(Cells.end(), Bytes, End);
}

static void unpackCells(llvm::ArrayRef<uint8_t> Cells, Column &Into) {
  for (const uint8_t *Next = Cells.begin(); Next != Cells.end();) {
    uint32_t Case = llvm::decodeULEB128AndInc(Next, Cells.end());
    uint32_t Layout = llvm::decodeULEB128AndInc(Next, Cells.end());
    uint64_t Base = llvm::decodeULEB128AndInc(Next, Cells.end());
    uint64_t Head = Base + llvm::decodeSLEB128AndInc(Next, Cells.end());
    Into.add(Case, Layout, {double(Base), double(Head)});
  }
}

static bool differsOnlyInChangedRows(const v1::CaseResult &Result,
                                     const v1::Sample &Sample) {
  // If changed code runs in most rows, too few remain to show moved addresses.
  const bool HasControlRows =
      2 * Result.changed_rows_size() <= Result.rows_size();
  for (const auto [Row, Base, Head] :
       llvm::zip(Result.rows(), Sample.base(), Sample.head()))
    if (Base != Head &&
        !(HasControlRows && llvm::is_contained(Result.changed_rows(), Row)))
      return false;
  return true;
}

void CostTable::add(const v1::ResultBatch &Batch) {
  // Where each of the batch's rows goes, looked up once for each target.
  std::map<TargetRows *, std::vector<std::vector<uint8_t> *>> Destinations;
  for (const v1::CaseResult &Result : Batch.results()) {
    uint32_t Case = Result.case_index();
    CaseState &State = States[Case];
    State.Failed |= Result.samples().empty();
    auto &Cells = Destinations[State.Target];
    Cells.resize(Batch.row_names_size());
    for (const v1::Sample &Sample : Result.samples()) {
      uint32_t Layout = Sample.layout();
      State.Layouts.push_back(Layout);
      if (Layout == 0)
        State.IsChangeIsolated = differsOnlyInChangedRows(Result, Sample);
      Cost Total;
      for (auto [Index, Base, Head] :
           llvm::zip(Result.rows(), Sample.base(), Sample.head())) {
        std::string_view Name = Batch.row_names(Index);
        if (!Cells[Index])
          Cells[Index] = &State.Target->Cells[Name];
        packCell(*Cells[Index], Case, Layout, Base, Head);
        Cost Value{double(Base), double(Head)};
        if (Name != VerifierRow)
          Total += Value;
        if (Name == OutsidePassesRow)
          Outside.add(Case, Layout, Value);
      }
      Totals.add(Case, Layout, Total);
      Peaks.add(
          Case, Layout,
          {double(Sample.base_peak_bytes()), double(Sample.head_peak_bytes())});
    }
  }
}

bool CostTable::has(uint32_t Case, unsigned Layout) const {
  return llvm::is_contained(States[Case].Layouts, Layout);
}

bool CostTable::hasRepeats(uint32_t Case, unsigned LastLayout) const {
  return llvm::all_of(llvm::seq_inclusive(1U, LastLayout),
                      [&](unsigned Layout) { return has(Case, Layout); });
}

bool CostTable::isTimed(uint32_t Case) const {
  return llvm::count_if(States[Case].Layouts, [&](uint32_t Layout) {
           return Layout < FirstLayouts;
         }) >= FirstLayouts;
}

std::vector<std::string> CostTable::rowNames(const std::string &Target) const {
  std::vector<std::string> Names;
  for (llvm::StringRef Name : Targets.at(Target).Cells.keys())
    Names.push_back(Name.str());
  llvm::sort(Names);
  return Names;
}

Column CostTable::column(const Row &Pass) const {
  const TargetRows &Target = Targets.at(Pass.Target);
  Column Result(Slots, Target.FirstSlot, Target.EndSlot);
  unpackCells(Target.Cells.at(Pass.Name), Result);
  if (Pass.Presence == v1::PRESENCE_RENAMED)
    unpackCells(Target.Cells.at(Pass.BaseName), Result);
  return Result;
}

} // namespace regbench::analysis
