// A minimal llc, which a worker builds and counts to test its host toolchain.
// It compiles one function and prints the assembly. It uses LLVM's C interface,
// whose headers compile quickly.

#include "llvm-c/Core.h"
#include "llvm-c/IRReader.h"
#include "llvm-c/Target.h"
#include "llvm-c/TargetMachine.h"

#include <cstdio>
#include <string>

int main() {
  const std::string Source = "define i32 @add(i32 %a, i32 %b) {\n"
                             "  %sum = add i32 %a, %b\n"
                             "  ret i32 %sum\n"
                             "}\n";
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  char *Triple = LLVMGetDefaultTargetTriple();
  char *Diagnostic = nullptr;
  LLVMModuleRef Module = nullptr;
  LLVMTargetRef Target = nullptr;
  LLVMMemoryBufferRef Assembly = nullptr;
  if (LLVMParseIRInContext2(LLVMContextCreate(),
                            LLVMCreateMemoryBufferWithMemoryRangeCopy(
                                Source.data(), Source.size(), "input"),
                            &Module, &Diagnostic) ||
      LLVMGetTargetFromTriple(Triple, &Target, &Diagnostic) ||
      LLVMTargetMachineEmitToMemoryBuffer(
          LLVMCreateTargetMachine(Target, Triple, "", "",
                                  LLVMCodeGenLevelDefault, LLVMRelocDefault,
                                  LLVMCodeModelDefault),
          Module, LLVMAssemblyFile, &Diagnostic, &Assembly)) {
    std::fputs(Diagnostic, stderr);
    return 1;
  }
  std::fwrite(LLVMGetBufferStart(Assembly), 1, LLVMGetBufferSize(Assembly),
              stdout);
  return 0;
}
