// The register units of one target, as one compiler knows them.

#ifndef REGBENCH_WORKERS_TRIAGE_REGISTERTABLE_H
#define REGBENCH_WORKERS_TRIAGE_REGISTERTABLE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>
#include <vector>

namespace regbench {
class Compiler;
} // namespace regbench

namespace regbench::triage {

class RegisterTable {
public:
  /// Knows no register.
  RegisterTable() = default;
  RegisterTable(RegisterTable &&) = default;
  RegisterTable &operator=(RegisterTable &&) = default;

  /// Reads what dumpRegisters prints.
  static RegisterTable parse(llvm::StringRef Dump);
  static RegisterTable ofLinkedLlvm(llvm::StringRef Target);
  /// From the compiler's own build, or the linked LLVM's if it is prebuilt.
  static llvm::Expected<RegisterTable> of(Compiler &Side,
                                          llvm::StringRef Target);

  /// Adds the units of \p LiveIn, such as "$q0:0x00000003", by the names of
  /// their roots. False if the register is not known.
  bool addUnits(llvm::StringRef LiveIn, std::set<llvm::StringRef> &Units) const;

  /// Such as "$eax or $rax", if other registers have the units of \p LiveIn.
  llvm::StringRef ambiguityOf(llvm::StringRef LiveIn) const;

private:
  struct Register {
    std::vector<std::pair<llvm::StringRef, uint64_t>> UnitsAndLanes;
    std::string Ambiguity;
  };

  llvm::StringSet<> UnitNames;
  llvm::StringMap<Register> Registers;
};

} // namespace regbench::triage

#endif
