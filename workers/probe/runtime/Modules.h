// The executable and the shared libraries of the compiler's process.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_MODULES_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_MODULES_H

#include "workers/probe/runtime/Memory.h"

#include <span>
#include <string_view>

namespace regbench::probe {

struct Module {
  const char *File;
  /// What is added to the addresses in the file.
  Address Bias;
  Address Start, End;
  Address CodeStart, CodeEnd;
};

/// The modules that were loaded before main.
std::span<const Module> modules();

/// The module whose code holds \p Where, if any.
const Module *moduleOfCode(Address Where);

struct Symbol {
  std::string_view Name;
  Address Where;
  size_t Size;
};

/// Visits the functions and variables that the modules define: all of them, or
/// the exported ones where a module is stripped.
void forEachSymbol(void (*Visit)(const Symbol &));

} // namespace regbench::probe

#endif
