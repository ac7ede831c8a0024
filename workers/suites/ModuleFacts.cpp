#include "workers/suites/ModuleFacts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;

namespace regbench {
namespace {

// Rough figures for optimized C and C++, and for an x86-64 server core.
constexpr size_t BitcodeBytesPerInstruction = 12;
constexpr double StartMillis = 3;
constexpr double MillisPerFunction = 0.4;
constexpr double MillisPerInstruction = 0.08;

double targetFactor(StringRef Target) {
  return Target == "AMDGPU" ? 4 : Target == "Hexagon" ? 2 : 1;
}

} // namespace

bool hasModuleExtension(StringRef File) {
  return File.ends_with_insensitive(".ll") ||
         File.ends_with_insensitive(".bc") ||
         File.ends_with_insensitive(".mir");
}

bool isBitcode(StringRef Content) {
  return identify_magic(Content) == file_magic::bitcode;
}

StringRef getFirstError(StringRef Stderr) {
  return Stderr.split("error: ").second.split('\n').first;
}

ModuleFacts examine(StringRef Content) {
  ModuleFacts Facts;
  // Bitcode stores the strings of metadata as they are.
  Facts.HasDebugInfo =
      Content.contains(DebugInfoVersionFlag) && !Content.contains("\nbody:");
  if (isBitcode(Content)) {
    const std::string Producer =
        expectedToStdOptional(getBitcodeProducerString({Content, "bitcode"}))
            .value_or("");
    if (StringRef Version = Producer; Version.consume_front("LLVM"))
      Version.split('.').first.getAsInteger(10, Facts.BitcodeVersion);
    Facts.Triple =
        expectedToStdOptional(getBitcodeTargetTriple({Content, "bitcode"}))
            .value_or("");
    Facts.Instructions = Content.size() / BitcodeBytesPerInstruction;
    return Facts;
  }
  while (!Content.empty()) {
    StringRef Line;
    std::tie(Line, Content) = Content.split('\n');
    while (Line.starts_with(" ") || Line.starts_with("\t"))
      Line = Line.drop_front();
    if (Line.empty() || StringRef(";#!}").contains(Line.front()))
      continue;
    if (Line.starts_with("define ") || Line.starts_with("body:"))
      ++Facts.Functions;
    else if (!Line.consume_front("target"))
      ++Facts.Instructions;
    else if (Facts.Triple.empty() && Line.ltrim().starts_with("triple"))
      Facts.Triple = Line.split('"').second.split('"').first;
  }
  return Facts;
}

unsigned estimateMillis(const ModuleFacts &Module, StringRef Target,
                        const lit::SimpleCommand &Llc) {
  double Work = (Module.Functions * MillisPerFunction +
                 Module.Instructions * MillisPerInstruction) *
                targetFactor(Target);
  if (Llc.option("run-pass") || Llc.option("passes"))
    Work /= 8;
  else if (Llc.option("O0") || Llc.option("O") == "0")
    Work /= 4;
  return StartMillis + Work;
}

StringRef resumeFlags(StringRef Mir) {
  bool Generic = false;
  bool Virtual = false;
  bool SSA = true;
  StringSet<> Defined;
  bool InBody = false;
  for (StringRef Line : split(Mir, '\n')) {
    if (!Line.empty() && !isSpace(Line.front()) && Line.front() != '#') {
      InBody = Line.starts_with("body:");
      SSA &= !(Line.starts_with("isSSA:") && Line.contains("false"));
      Defined.clear();
    }
    const auto [Results, Operation] = Line.split(';').first.split(" = ");
    if (!InBody || Operation.empty() || !Results.contains('%'))
      continue;
    Virtual = true;
    Generic |= Operation.starts_with("G_");
    SSA &= Defined
               .insert(Results.split('%').second.take_while(
                   [](char C) { return isAlnum(C) || C == '_'; }))
               .second;
  }
  if (Generic)
    return "-global-isel -start-before=legalizer";
  if (Virtual)
    return SSA ? "-start-before=finalize-isel"
               : "-start-before=register-coalescer";
  return Mir.contains("frame-setup") ? "-start-after=prologepilog"
                                     : "-start-before=prologepilog";
}

} // namespace regbench
