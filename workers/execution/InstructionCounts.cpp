#include "workers/execution/InstructionCounts.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace regbench::execution {

constexpr size_t MaxFunctions = 10;
constexpr size_t MaxNameBytes = 300;

/// Of several names for one address, it keeps the first in the symbol table.
static Expected<std::map<uint64_t, std::string>>
readFunctionAddresses(const Path &Program) {
  ASSIGN_OR_RETURN(const auto File,
                   object::ObjectFile::createObjectFile(Program.native()));
  std::map<uint64_t, std::string> Functions;
  for (const object::SymbolRef &Symbol : File.getBinary()->symbols()) {
    ASSIGN_OR_RETURN(const auto Type, Symbol.getType());
    if (Type != object::SymbolRef::ST_Function)
      continue;
    ASSIGN_OR_RETURN(const uint64_t Address, Symbol.getAddress());
    ASSIGN_OR_RETURN(const StringRef Name, Symbol.getName());
    Functions.emplace(Address, Name);
  }
  Functions.emplace(0, "(outside functions)");
  return Functions;
}

Expected<InstructionCounts> countInstructions(const ProgramRunner &Runner,
                                              std::chrono::seconds CpuLimit) {
  ASSIGN_OR_RETURN(
      const ProgramRun Run,
      Runner.run(CpuLimit, installRoot() / "lib/regbench/qemu-counter.so"));
  InstructionCounts Counts;
  if (!Run.succeeded())
    return Counts;
  ASSIGN_OR_RETURN(const auto Functions,
                   readFunctionAddresses(Runner.getProgramPath()));
  for (StringRef Line : split(Run.Stderr, '\n'))
    if (uint64_t Address = 0, Count = 0;
        Line.consume_front("regbench-count ") &&
        !Line.consumeInteger(10, Address) &&
        !Line.ltrim().getAsInteger(10, Count))
      Counts[std::prev(Functions.upper_bound(Address))->second] += Count;
  return Counts;
}

v1::ExecutedInstructions
compareCounts(const PerSide<InstructionCounts> &Counts) {
  std::map<StringRef, PerSide<int64_t>> Functions;
  PerSide<uint64_t> Totals{};
  for (const v1::Side Side : BothSides)
    for (const auto &[Name, Count] : Counts[Side]) {
      Functions[Name][Side] = Count;
      Totals[Side] += Count;
    }
  std::vector<std::pair<int64_t, StringRef>> Changes;
  for (const auto &[Name, Count] : Functions)
    if (Count.Base != Count.Head)
      Changes.emplace_back(-std::abs(Count.Head - Count.Base), Name);
  sort(Changes);

  v1::ExecutedInstructions Result;
  Result.set_base(Totals.Base);
  Result.set_head(Totals.Head);
  for (const auto &[Change, Name] :
       ArrayRef(Changes).take_front(MaxFunctions)) {
    v1::FunctionCost &Function = *Result.add_functions();
    Function.set_function(toText(demangle(Name).substr(0, MaxNameBytes)));
    Function.set_base(Functions[Name].Base);
    Function.set_head(Functions[Name].Head);
  }
  return Result;
}

} // namespace regbench::execution
