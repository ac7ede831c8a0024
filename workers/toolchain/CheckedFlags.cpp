#include "workers/toolchain/CheckedFlags.h"

#include "support/Error.h"
#include "workers/toolchain/link/ElfFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench::toolchain {

void addLineTables(Unit &Source, bool IsEdited, bool IsGcc) {
  if (IsGcc)
    Source.Args.emplace_back("-g1");
  else
    append_values(Source.Args, "-gline-tables-only",
                  "-fdebug-compilation-dir=.");
  if (IsEdited)
    Source.Args.emplace_back("-O0");
}

void enableAssertions(Unit &Source) {
  std::erase(Source.Args, "-DNDEBUG");
  std::ranges::replace_if(
      Source.Args, [](StringRef Arg) { return Arg == "-O2" || Arg == "-O3"; },
      std::string("-O1"));
}

bool hasAssertionDependentLayout(StringRef Source,
                                 ArrayRef<std::string> Headers) {
  // The headers of LLVM 22.1 with a data member or a virtual function under
  // NDEBUG. Only the Transforms libraries use that class of Local.h.
  constexpr StringLiteral Patterns[] = {"/AArch64PrologueEpilogue.h",
                                        "/AccelTable.h",
                                        "/CoverageMapping.h",
                                        "/LSUnit.h",
                                        "/PseudoProbePrinter.h",
                                        "/SILowerI1Copies.h",
                                        "/SandboxIR/",
                                        "/SandboxVectorizer/",
                                        "/ScheduleDAG.h",
                                        "/SystemZHazardRecognizer.h"};
  return any_of(Headers, [&](StringRef Header) {
    return (Header.ends_with("/Transforms/Utils/Local.h") &&
            Source.contains("/lib/Transforms/")) ||
           any_of(Patterns,
                  [&](StringRef Pattern) { return Header.contains(Pattern); });
  });
}

Expected<std::string> createDumpStubs(const FileIds &Objects,
                                      const Cache &Store) {
  std::set<std::string> Stubs;
  for (const std::string &Digest : make_second_range(Objects)) {
    ASSIGN_OR_RETURN(const std::string Bytes, Store.readBlob(Digest));
    ASSIGN_OR_RETURN(const ElfFile File, ElfFile::read(Bytes));
    for (const ElfFile::Symbol &Symbol : File.Symbols) {
      ASSIGN_OR_RETURN(const StringRef Name, File.nameOf(Symbol));
      if (Symbol.isUndefined() && Name.starts_with("_ZNK4llvm") &&
          Name.ends_with("4dumpEv") && all_of(Name, [](char Character) {
            return isAlnum(Character) || Character == '_';
          }))
        Stubs.insert("extern \"C\" [[gnu::weak]] void " + Name.str() +
                     "() {}\n");
    }
  }
  return join(Stubs, "");
}

Expected<std::set<std::string>> findDefiningSources(const SourceTree &Tree,
                                                    StringRef Diagnostics) {
  const Regex Undefined("undefined (hidden )?symbol:[^(]*[ :]"
                        "([A-Za-z0-9_]+::~?[A-Za-z0-9_]+)(\\[[^(]*)?\\(");
  std::vector<std::string> Args = {"grep", "-lzwF"};
  SmallVector<StringRef> Match;
  for (const StringRef Line : split(Diagnostics, '\n'))
    if (Undefined.match(Line, &Match))
      append_values(Args, "-e", Match[2].str());
  std::set<std::string> Files;
  if (Args.size() == 2)
    return Files;
  append_values(Args, Tree.Tree, "--", "llvm/lib");
  ASSIGN_OR_RETURN(const std::string Listing, Tree.Repository.query(Args));
  for (const StringRef Entry : split(Listing, '\0'))
    if (Entry.ends_with(".cpp"))
      Files.insert("src/" + Entry.split(':').second.str());
  return Files;
}

} // namespace regbench::toolchain
