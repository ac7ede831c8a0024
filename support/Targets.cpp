#include "support/Targets.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace regbench {
namespace {

struct TargetInfo {
  StringLiteral Name;
  StringLiteral TypicalTriple;
  std::vector<Triple::ArchType> Architectures;
};

const std::vector<TargetInfo> &allTargets() {
  using T = Triple;
  static const std::vector<TargetInfo> Targets = {
      {"AArch64",
       "aarch64-linux-gnu",
       {T::aarch64, T::aarch64_be, T::aarch64_32}},
      {"AMDGPU", "amdgcn-amd-amdhsa", {T::amdgcn, T::r600}},
      {"ARC", "arc", {T::arc}},
      {"ARM",
       "armv7-linux-gnueabihf",
       {T::arm, T::armeb, T::thumb, T::thumbeb}},
      {"AVR", "avr", {T::avr}},
      {"BPF", "bpfel", {T::bpfel, T::bpfeb}},
      {"CSKY", "csky", {T::csky}},
      {"Hexagon", "hexagon-unknown-linux-musl", {T::hexagon}},
      {"Lanai", "lanai", {T::lanai}},
      {"LoongArch", "loongarch64-linux-gnu", {T::loongarch32, T::loongarch64}},
      {"M68k", "m68k-linux-gnu", {T::m68k}},
      {"Mips",
       "mips64-linux-gnu",
       {T::mips, T::mipsel, T::mips64, T::mips64el}},
      {"MSP430", "msp430", {T::msp430}},
      {"NVPTX", "nvptx64-nvidia-cuda", {T::nvptx, T::nvptx64}},
      {"PowerPC",
       "powerpc64le-linux-gnu",
       {T::ppc, T::ppcle, T::ppc64, T::ppc64le}},
      {"RISCV",
       "riscv64-linux-gnu",
       {T::riscv32, T::riscv64, T::riscv32be, T::riscv64be}},
      {"Sparc", "sparcv9-linux-gnu", {T::sparc, T::sparcv9, T::sparcel}},
      {"SPIRV", "spirv64", {T::spirv, T::spirv32, T::spirv64}},
      {"SystemZ", "s390x-linux-gnu", {T::systemz}},
      {"VE", "ve", {T::ve}},
      {"WebAssembly", "wasm32", {T::wasm32, T::wasm64}},
      {"X86", "x86_64-linux-gnu", {T::x86, T::x86_64}},
      {"XCore", "xcore", {T::xcore}},
      {"Xtensa", "xtensa", {T::xtensa}}};
  return Targets;
}

const TargetInfo *findTarget(StringRef Name) {
  const auto Found = find_if(allTargets(), [&](const TargetInfo &Target) {
    return Target.Name.equals_insensitive(Name);
  });
  return Found == allTargets().end() ? nullptr : &*Found;
}

} // namespace

ArrayRef<StringLiteral> defaultTargets() {
  static constexpr StringLiteral Names[] = {"X86",   "AArch64", "ARM",
                                            "RISCV", "AMDGPU",  "Hexagon"};
  return Names;
}

Expected<std::string> canonicalTarget(StringRef Name) {
  if (const TargetInfo *Target = findTarget(Name))
    return Target->Name.str();
  const auto Names = map_range(
      allTargets(), [](const TargetInfo &T) -> StringRef { return T.Name; });
  return inputError("unknown target '" + Name + "'; choose from " +
                    join(Names, ", "));
}

Expected<std::vector<std::string>>
canonicalTargets(ArrayRef<std::string> Names) {
  std::vector<std::string> Targets;
  for (const StringRef Name : Names) {
    ASSIGN_OR_RETURN(std::string Target, canonicalTarget(Name.trim()));
    if (!is_contained(Targets, Target))
      Targets.push_back(std::move(Target));
  }
  return Targets;
}

StringRef targetOfTriple(StringRef TripleOrArch) {
  // LLVM 23 spells these triples as in amdgpu9.00-amd-amdhsa.
  if (TripleOrArch.starts_with("amdgpu"))
    return "AMDGPU";
  Triple::ArchType Arch = Triple::getArchTypeForLLVMName(TripleOrArch);
  if (Arch == Triple::UnknownArch)
    Arch = Triple(Triple::normalize(TripleOrArch)).getArch();
  for (const TargetInfo &Target : allTargets())
    if (is_contained(Target.Architectures, Arch))
      return Target.Name;
  return "";
}

StringRef typicalTriple(StringRef Target) {
  return findTarget(Target)->TypicalTriple;
}

} // namespace regbench
