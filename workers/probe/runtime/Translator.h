// Copies the compiler's code, on first use, into code that also counts its
// instructions. Calls and returns stay real, so the stack holds addresses of
// translated code.

#ifndef REGBENCH_WORKERS_PROBE_RUNTIME_TRANSLATOR_H
#define REGBENCH_WORKERS_PROBE_RUNTIME_TRANSLATOR_H

#include "workers/probe/runtime/Memory.h"

namespace regbench::probe {

/// False if the address space has no room for the translator.
bool prepareTranslator(bool Profile);

/// The counting copy of the code at \p Where.
Address translate(Address Where);

template <typename Function> Function *translated(Function *Original) {
  return at<Function>(translate(addressOf(Original)));
}

/// From now on, translated code calls \p Replacement, which is not counted,
/// instead of \p Function.
void replaceFunction(Address Function, Address Replacement);

/// The counting copy of a function that has been replaced.
Address translateReplaced(Address Function);

/// Whether the last case ended while the translator's data was being changed.
bool translatorIsSpoilt();

} // namespace regbench::probe

#endif
