// Finds the instructions of changed lines in a program's DWARF line tables.

#include "support/Error.h"
#include "workers/probe/Protocol.h"
#include "workers/toolchain/impact/ChangedLines.h"
#include "workers/toolchain/impact/FunctionLines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

#include <map>

using namespace llvm;

namespace regbench::toolchain {
namespace {

/// Each case's result has a bit for each line.
constexpr size_t MaxTracedLines = 10000;

/// By the index of an edit and a line number.
using AddressesByLine =
    std::map<std::pair<size_t, uint32_t>, std::vector<uint64_t>>;

Expected<AddressesByLine> readLineTables(ArrayRef<SourceEdit> Edits,
                                         const Path &Program) {
  StringMap<size_t> EditIndexes;
  for (const auto &[Index, Edit] : enumerate(Edits))
    EditIndexes[Edit.File] = Index;
  ASSIGN_OR_RETURN(const auto Object,
                   object::ObjectFile::createObjectFile(Program.native()));
  const auto Dwarf = DWARFContext::create(*Object.getBinary());

  AddressesByLine Result;
  for (const auto &Unit : Dwarf->compile_units()) {
    const DWARFDebugLine::LineTable *Table =
        Dwarf->getLineTableForUnit(Unit.get());
    if (!Table)
      continue;
    DenseMap<unsigned, size_t> EditByFile;
    for (unsigned File = 0; File <= Table->Prologue.FileNames.size(); ++File) {
      std::string Name;
      if (!Table->getFileNameByIndex(
              File, "", DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
              Name))
        continue;
      const auto It = EditIndexes.find(getRepositoryPath(Name));
      if (It != EditIndexes.end())
        EditByFile[File] = It->second;
    }
    for (const DWARFDebugLine::Sequence &Sequence : Table->Sequences) {
      // The linker gives the address 0 to a duplicate of an inline function.
      if (Sequence.LowPC == 0 || EditByFile.empty())
        continue;
      for (unsigned I = Sequence.FirstRowIndex; I + 1 < Sequence.LastRowIndex;
           ++I) {
        const DWARFDebugLine::Row &Row = Table->Rows[I];
        const auto It = EditByFile.find(Row.File);
        // Of several rows at one address, the last describes the instruction.
        if (It != EditByFile.end() &&
            Edits[It->second].Lines.contains(Row.Line) &&
            Table->Rows[I + 1].Address.Address != Row.Address.Address)
          Result[{It->second, Row.Line}].push_back(Row.Address.Address);
      }
    }
    Dwarf->clearLineTableForUnit(Unit.get());
  }
  return Result;
}

} // namespace

Expected<LineTrace> traceEdits(ArrayRef<SourceEdit> Edits, const Path &Program,
                               function_ref<bool(StringRef)> IsInLlc) {
  LineTrace Trace;
  AddressesByLine Lines;
  if (!Program.empty())
    RETURN_IF_ERROR(readLineTables(Edits, Program).moveInto(Lines));
  size_t AddressCount = 0;
  for (const auto &Addresses : make_second_range(Lines))
    AddressCount += Addresses.size();
  if (Lines.size() > MaxTracedLines ||
      AddressCount > probe::MaxTracedAddresses) {
    Trace.Changes.set_unavailable_reason("the branch changes too much code");
    Lines.clear();
  }

  for (const SourceEdit &Edit : Edits) {
    v1::ChangedFile &File = *Trace.Changes.add_files();
    File.set_path(Edit.File);
    File.set_role(IsInLlc(Edit.File) ? v1::FILE_ROLE_NO_INSTRUCTIONS
                                     : v1::FILE_ROLE_NOT_IN_LLC);
    if (File.role() == v1::FILE_ROLE_NOT_IN_LLC)
      File.mutable_unexecuted_lines()->Add(Edit.Lines.begin(),
                                           Edit.Lines.end());
  }
  std::map<uint64_t, uint32_t> LineByAddress;
  for (const auto &[Line, Addresses] : Lines) {
    v1::ChangedFile &File = *Trace.Changes.mutable_files(Line.first);
    File.set_role(v1::FILE_ROLE_CODE);
    File.clear_unexecuted_lines();
    File.add_lines()->set_line(Line.second);
    for (const uint64_t Address : Addresses)
      LineByAddress[Address] = Trace.LineCount;
    ++Trace.LineCount;
  }
  append_range(Trace.Addresses, make_first_range(LineByAddress));
  append_range(Trace.LineIndexes, make_second_range(LineByAddress));
  return Trace;
}

} // namespace regbench::toolchain
