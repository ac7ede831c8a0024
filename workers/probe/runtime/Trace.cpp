#include "workers/probe/runtime/Trace.h"

#include "workers/probe/runtime/Gate.h"

#include <link.h>
#include <span>

namespace regbench::probe {

static std::span<const uint64_t> traced() {
  return {exchange().In.Traced, exchange().In.TracedCount};
}

bool isTraced(Address Where) {
  return !traced().empty() && Where >= traced().front() &&
         Where <= traced().back() &&
         std::ranges::binary_search(traced(), Where);
}

void emitTrace(Assembler &Code, Address Where) {
  if (!isTraced(Where))
    return;
  const size_t Number =
      std::ranges::lower_bound(traced(), Where) - traced().begin();
  Code.emit(ZYDIS_MNEMONIC_MOV, {absolute(&gate().Entered[Number], 1), imm(1)});
  Code.emit(ZYDIS_MNEMONIC_MOV, {absolute(&gate().TraceHit, 1), imm(1)});
}

void replyWithTrace() {
  std::copy_n(gate().Entered, traced().size(), exchange().Out.Entered);
  std::fill_n(gate().Entered, traced().size(), 0);
  if (!traced().empty())
    gate().TraceHit = 0;
}

int runInitializers(int Count, char **Args, char **Environment) {
  const link_map &Program = *_r_debug.r_map;
  Address Start = 0;
  size_t Bytes = 0;
  for (const Elf64_Dyn *Entry = Program.l_ld; Entry->d_tag != DT_NULL; ++Entry)
    if (Entry->d_tag == DT_INIT_ARRAY)
      Start = Program.l_addr + Entry->d_un.d_ptr;
    else if (Entry->d_tag == DT_INIT_ARRAYSZ)
      Bytes = Entry->d_un.d_val;
    else if (Entry->d_tag == DT_PREINIT_ARRAY)
      return 1; // The loader has run these, unseen.
  for (Main *Initializer : std::span(at<Main *>(Start), Bytes / sizeof(Start)))
    Initializer(Count, Args, Environment);
  return 0;
}

} // namespace regbench::probe
