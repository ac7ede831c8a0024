// Prints a target's register units. This file is compiled twice: into regbench,
// for the linked LLVM, and as a program against each side's own build. So it
// keeps to C++17 and to what all supported versions of LLVM have.

#ifndef REGBENCH_WORKERS_TRIAGE_REGISTERDUMP_H
#define REGBENCH_WORKERS_TRIAGE_REGISTERDUMP_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"

#include <memory>

namespace regbench::triage {

/// createMCRegInfo takes a triple or, before LLVM 22, its name.
template <typename TargetType>
auto createRegisterInfo(const TargetType &Target, const llvm::Triple &Triple,
                        int /*Preferred*/)
    -> decltype(Target.createMCRegInfo(Triple)) {
  return Target.createMCRegInfo(Triple);
}

template <typename TargetType>
auto createRegisterInfo(const TargetType &Target, const llvm::Triple &Triple,
                        long /*Otherwise*/) {
  return Target.createMCRegInfo(Triple.str());
}

/// Prints a line for each register: its name, then ROOTS:LANEMASK for each
/// unit, then =NAME for each super-register that has the same units.
inline void dumpRegisters(llvm::StringRef TripleName, llvm::raw_ostream &OS) {
  using namespace llvm;
  Triple TheTriple(TripleName);
  std::string Problem;
  const Target *Found = TargetRegistry::lookupTarget("", TheTriple, Problem);
  if (!Found)
    return;
  const std::unique_ptr<MCRegisterInfo> Info(
      createRegisterInfo(*Found, TheTriple, 0));
  for (unsigned Register = 1; Register < Info->getNumRegs(); ++Register) {
    OS << Info->getName(Register);
    for (MCRegUnitMaskIterator Unit(Register, Info.get()); Unit.isValid();
         ++Unit) {
      char Separator = ' ';
      for (MCRegUnitRootIterator Root((*Unit).first, Info.get());
           Root.isValid(); ++Root, Separator = '~')
        OS << Separator << Info->getName(*Root);
      OS << ':' << (*Unit).second.getAsInteger();
    }
    for (const MCRegister Super : Info->superregs(Register))
      if (equal(Info->regunits(Super), Info->regunits(Register)))
        OS << " =" << Info->getName(Super);
    OS << '\n';
  }
}

} // namespace regbench::triage

#ifdef REGBENCH_REGISTER_DUMP_PROGRAM
int main(int Count, char **Triples) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  for (int I = 1; I < Count; ++I)
    regbench::triage::dumpRegisters(Triples[I], llvm::outs());
}
#endif

#endif
