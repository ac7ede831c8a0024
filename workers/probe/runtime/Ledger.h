// Charges what the counter reads to the row that is running: the innermost
// pass, or the work outside passes.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_LEDGER_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_LEDGER_H

#include "workers/probe/runtime/Memory.h"

#include <string_view>

namespace regbench::probe {

using ReadCounter = uint64_t (*)();

/// The rows that every case has.
constexpr uint32_t OutsideRow = 0, MachineVerifierRow = 1;

/// Starts a case in OutsideRow.
void openLedger(ReadCounter Read);
void closeLedger();

/// The row for \p Name.
uint32_t addRow(std::string_view Name);
void enterRow(uint32_t Row);
void leaveRow(uint32_t Row);

} // namespace regbench::probe

#endif
