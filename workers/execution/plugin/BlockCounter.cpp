// A plugin for qemu-user that counts the instructions executed in each
// translation block. At exit it prints "regbench-count ADDRESS COUNT" for each
// block to standard error. The guest has to be single-threaded.

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

// Version 1 of qemu's plugin interface, whose header Debian does not package.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
struct qemu_plugin_tb;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t Id,
                                           void (*)(uint64_t,
                                                    qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_inline(qemu_plugin_tb *, int Operation,
                                              void *Counter, uint64_t Addend);
void qemu_plugin_register_atexit_cb(uint64_t Id, void (*)(uint64_t, void *),
                                    void *);
size_t qemu_plugin_tb_n_insns(const qemu_plugin_tb *);
uint64_t qemu_plugin_tb_vaddr(const qemu_plugin_tb *);

int qemu_plugin_version = 1;
int qemu_plugin_install(uint64_t Id, const void *, int, char **);
}
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr int InlineAddOperation = 0;

struct Block {
  uint64_t Address;
  uint64_t InstructionCount;
  Block *Next;
};

Block *Blocks;

void instrumentBlock(uint64_t, qemu_plugin_tb *Translated) {
  auto *Added = static_cast<Block *>(std::malloc(sizeof(Block)));
  if (!Added)
    std::abort();
  *Added = {qemu_plugin_tb_vaddr(Translated), 0, Blocks};
  Blocks = Added;
  qemu_plugin_register_vcpu_tb_exec_inline(Translated, InlineAddOperation,
                                           &Added->InstructionCount,
                                           qemu_plugin_tb_n_insns(Translated));
}

void printCounts(uint64_t, void *) {
  for (const Block *Each = Blocks; Each; Each = Each->Next)
    std::fprintf(stderr, "\nregbench-count %" PRIu64 " %" PRIu64, Each->Address,
                 Each->InstructionCount);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
int qemu_plugin_install(uint64_t Id, const void *, int, char **) {
  qemu_plugin_register_vcpu_tb_trans_cb(Id, instrumentBlock);
  qemu_plugin_register_atexit_cb(Id, printCounts, nullptr);
  return 0;
}
