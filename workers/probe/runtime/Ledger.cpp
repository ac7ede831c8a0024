#include "workers/probe/runtime/Ledger.h"

#include "support/Rows.h"
#include "workers/probe/runtime/Gate.h"
#include "workers/probe/runtime/Profile.h"
#include "workers/probe/runtime/VerifierFilter.h"

#include <utility>

namespace regbench::probe {
namespace {

ReadCounter Counter;
uint64_t LastReading;
uint32_t Stack[256];
size_t Depth;

bool containsLine(const char *Lines, const char *Name) {
  const size_t Length = std::strlen(Name);
  for (const char *End; (End = std::strchr(Lines, '\n')); Lines = End + 1)
    if (size_t(End - Lines) == Length && !std::memcmp(Lines, Name, Length))
      return true;
  return false;
}

/// Charges the current row, and makes the top of the stack current.
void switchRow() {
  Reply &Out = exchange().Out;
  const uint64_t Reading = Counter();
  Out.Rows[Out.CurrentRow].Cost += Reading - LastReading;
  LastReading = Reading;
  if (exchange().In.TracedCount && std::exchange(gate().TraceHit, 0)) {
    Out.Rows[Out.CurrentRow].Traced = true;
    invalidateVerification();
  }
  Out.CurrentRow = Depth ? Stack[Depth - 1] : OutsideRow;
  if (const char *Profiled = exchange().In.ProfiledRow; *Profiled)
    setProfiling(containsLine(Profiled, Out.Rows[Out.CurrentRow].Name));
}

uint32_t appendRow(std::string_view Name) {
  Reply &Out = exchange().Out;
  if (Out.RowCount == MaxRows)
    giveUp(Obstacle::Capacity);
  Row &Added = Out.Rows[Out.RowCount];
  const size_t Length = std::min(Name.size(), sizeof(Added.Name) - 1);
  std::memcpy(Added.Name, Name.data(), Length);
  Added.Name[Length] = '\0';
  Added.Cost = 0;
  Added.Traced = false;
  return Out.RowCount++;
}

} // namespace

void openLedger(ReadCounter Read) {
  Counter = Read;
  Depth = 0;
  appendRow(OutsidePassesRow);
  appendRow(VerifierRow);
  LastReading = Counter();
  switchRow();
}

void closeLedger() {
  switchRow();
  exchange().Out.Complete = true;
}

uint32_t addRow(std::string_view Name) {
  if (Name == "Verify generated machine code" || Name == "MachineVerifierPass")
    return MachineVerifierRow;
  // The legacy managers are passes themselves.
  if (Name.ends_with(" Pass Manager"))
    return OutsideRow;
  return appendRow(Name);
}

void enterRow(uint32_t Row) {
  if (Depth == std::size(Stack))
    giveUp(Obstacle::Capacity);
  Stack[Depth++] = Row;
  switchRow();
}

void leaveRow(uint32_t Row) {
  // The new pass manager can stop a pass while an analysis runs above it.
  for (size_t I = Depth; I-- > 0;)
    if (Stack[I] == Row) {
      std::copy(Stack + I + 1, Stack + Depth, Stack + I);
      --Depth;
      return switchRow();
    }
}

} // namespace regbench::probe
