#include "workers/toolchain/PassNames.h"

#include "regbench/cache/v1/build.pb.h"
#include "support/Bytes.h"
#include "support/Error.h"
#include "support/GitObjects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::toolchain {

namespace {

bool isIdentifierCharacter(char Character) {
  return isAlnum(Character) || Character == '_';
}

StringRef takeIdentifier(StringRef Text) {
  return Text.ltrim().take_while(isIdentifierCharacter);
}

StringRef takeLastIdentifier(StringRef Text) {
  Text = Text.rtrim();
  return Text.take_back(find_if_not(reverse(Text), isIdentifierCharacter) -
                        Text.rbegin());
}

/// Calls \p Visit with the text before and after each occurrence of \p Marker.
void forEachOccurrence(StringRef Text, StringRef Marker,
                       function_ref<void(StringRef, StringRef)> Visit) {
  for (size_t Offset = Text.find(Marker); Offset != StringRef::npos;
       Offset = Text.find(Marker, Offset + 1))
    Visit(Text.take_front(Offset), Text.drop_front(Offset + Marker.size()));
}

/// Consumes string literals, and the macros and constants that \p File defines
/// as such, from \p Text. Gives their concatenation.
std::string consumeString(StringRef &Text, StringRef File, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  std::string Value;
  while (true) {
    Text = Text.ltrim(" \t\r\n\\");
    if (Text.consume_front("\"")) {
      Value += Text.split('"').first;
      Text = Text.split('"').second;
      continue;
    }
    const StringRef Name = takeIdentifier(Text);
    std::optional<StringRef> Definition;
    if (!Name.empty() && Depth < MaxDepth)
      forEachOccurrence(File, Name, [&](StringRef Before, StringRef After) {
        if (Definition || !takeIdentifier(After.take_front()).empty())
          return;
        if (Before.rtrim().ends_with("#define"))
          Definition = After.take_front(
              After.find('\n', After.split('\n').first.ends_with("\\")
                                   ? After.find('\n') + 1
                                   : 0));
        else if (After = After.ltrim("[] ");
                 After.consume_front("=") && After.ltrim().starts_with("\""))
          Definition = After;
      });
    if (!Definition)
      return Value;
    Value += consumeString(*Definition, File, Depth + 1);
    Text = Text.drop_front(Name.size());
  }
}

/// The last class with a base class that \p Text starts to define.
StringRef findEnclosingClass(StringRef Text) {
  std::pair<size_t, StringRef> Last;
  for (const StringRef Keyword : {"class ", "struct "})
    forEachOccurrence(Text, Keyword, [&](StringRef Before, StringRef After) {
      const StringRef Header =
          After.take_until([](char C) { return C == '{' || C == ';'; });
      StringRef Names = Header.split(':').first.rtrim();
      Names.consume_back("final");
      if (Header.contains(':') && Before.ends_with("\n"))
        Last = std::max(Last, {Before.size(), takeLastIdentifier(Names)});
    });
  return Last.second;
}

/// What the two forms of a pass share, such as "MachineLoop" for
/// MachineLoopInfoWrapperPass and MachineLoopAnalysis.
std::string getClassStem(StringRef Class) {
  for (size_t Size = 0; std::exchange(Size, Class.size()) != Class.size();)
    for (const StringRef Suffix :
         {"Pass", "Legacy", "Wrapper", "Analysis", "Info"})
      Class.consume_back(Suffix);
  return Class.lower();
}

std::string normalizeArgument(std::string Argument) {
  std::erase(Argument, '-');
  return Argument;
}

Expected<PassAliases> readAliases(const SourceTree &Source,
                                  ArrayRef<std::string> Paths) {
  std::vector<std::string> Args = {"grep",          "-lzF",     "-eINITIALIZE_",
                                   "-egetPassName", "-e_PASS(", "-e::run(",
                                   Source.Tree,     "--"};
  append_range(Args, Paths);
  ASSIGN_OR_RETURN(const std::string Listing, Source.Repository.query(Args));
  PassRegistrations Registrations;
  GitObjects Objects(Source.Repository);
  for (const StringRef Entry : split(Listing, '\0'))
    if (!Entry.empty() && !Entry.contains('\n')) {
      ASSIGN_OR_RETURN(const GitObjects::Object File,
                       Objects.fetch(Entry.str()));
      Registrations.addFile(Entry, File.Content);
    }
  return Registrations.pairPasses();
}

} // namespace

void PassRegistrations::addFile(StringRef Name, StringRef Text) {
  if (Name.ends_with("PassRegistry.def")) {
    forEachOccurrence(Text, "(", [&](StringRef, StringRef After) {
      if (!(After = After.ltrim()).consume_front("\""))
        return;
      const auto [Argument, Rest] = After.split('"');
      StringRef Class = Rest.ltrim(", \n\"");
      Class.consume_front("llvm::");
      if (Rest.starts_with(",") && !Argument.contains('<'))
        NewPasses.try_emplace(takeIdentifier(Class).str(), Argument.str());
    });
    return;
  }
  for (const StringRef Macro : {"\nINITIALIZE_PASS(", "\nINITIALIZE_PASS_END("})
    forEachOccurrence(Text, Macro, [&](StringRef, StringRef After) {
      auto [Class, Rest] = After.split(',');
      Registration &Pass = LegacyPasses[takeLastIdentifier(Class).str()];
      Pass.Argument = consumeString(Rest, Text);
      Pass.Description =
          Rest.consume_front(",") ? consumeString(Rest, Text) : "";
      Pass.File = Name;
    });
  forEachOccurrence(
      Text, "getPassName() const", [&](StringRef Before, StringRef After) {
        After = After.drop_until([](char C) { return C == '{' || C == ';'; });
        if (!After.consume_front("{") ||
            !(After = After.ltrim()).consume_front("return"))
          return;
        const StringRef Class = Before.consume_back("::")
                                    ? takeLastIdentifier(Before)
                                    : findEnclosingClass(Before);
        if (std::string Value = consumeString(After, Text); !Value.empty())
          OverriddenNames[Class.str()] = std::move(Value);
      });
  forEachOccurrence(Text, "llvm::create", [&](StringRef, StringRef After) {
    StringRef Body =
        After.drop_until([](char C) { return C == '{' || C == ';'; });
    if (Body.consume_front("{") &&
        (Body = Body.ltrim()).consume_front("return new "))
      FactoryClasses[takeIdentifier(After).str()] = takeIdentifier(Body);
  });
  forEachOccurrence(Text, "::run(", [&](StringRef Before, StringRef) {
    RunMethodFiles[takeLastIdentifier(Before).str()] = Name;
  });
}

PassAliases PassRegistrations::pairPasses() const {
  // From a stem, an argument, a file or a factory function to the rows that
  // have it.
  std::map<std::string, std::set<std::string>> ByStem, ByArgument, ByFile,
      ByFactory;
  for (const auto &[Class, Row] : OverriddenNames)
    ByStem[getClassStem(Class)].insert(Row);
  for (const auto &[Class, Pass] : LegacyPasses) {
    const auto It = OverriddenNames.find(Class);
    const std::string &Row =
        It == OverriddenNames.end() ? Pass.Description : It->second;
    if (Row.empty())
      continue;
    ByStem[getClassStem(Class)].insert(Row);
    ByArgument[normalizeArgument(Pass.Argument)].insert(Row);
    ByFile[Pass.File].insert(Row);
  }

  for (const auto &[Factory, Class] : FactoryClasses)
    ByFactory[getClassStem(Factory)].insert_range(ByStem[getClassStem(Class)]);

  // Some passes, such as assembly printers, are in no registry.
  std::map<std::string, Registration> Candidates = NewPasses;
  std::map<std::string, size_t> PassCountByFile;
  for (const auto &[Class, File] : RunMethodFiles)
    if (Class.ends_with("Pass") || Class.ends_with("Analysis") ||
        NewPasses.contains(Class)) {
      Candidates[Class].File = File;
      PassCountByFile[File] +=
          !Class.ends_with("PrinterPass") && !Class.ends_with("VerifierPass");
    }
  PassAliases Aliases;
  for (const auto &[Class, Pass] : Candidates) {
    const bool IsAlone =
        NewPasses.contains(Class) && PassCountByFile[Pass.File] == 1;
    for (const std::set<std::string> &Rows :
         {ByStem[getClassStem(Class)],
          ByArgument[normalizeArgument(Pass.Argument)],
          IsAlone ? ByFile[Pass.File] : std::set<std::string>(),
          ByFactory[getClassStem(Class)]})
      if (Rows.size() == 1 && !Class.empty())
        Aliases.try_emplace(Class, *Rows.begin());
  }
  // The legacy manager does this work while it initializes and finalizes
  // passes.
  for (const StringRef Class : make_first_range(Candidates))
    if (Class.ends_with("AsmPrinterBeginPass") ||
        Class.ends_with("AsmPrinterEndPass"))
      Aliases[Class.str()] = OutsidePassesRow;
  // Every target's instruction selector is timed under the name of its base
  // class.
  for (const auto &[Class, Pass] : LegacyPasses)
    if (const auto &Rows = ByStem[getClassStem(Class)];
        Class.contains("DAGToDAGISel") && Rows.size() == 1)
      Aliases.try_emplace(StringRef(Pass.File)
                                  .split("lib/Target/")
                                  .second.split('/')
                                  .first.str() +
                              "/SelectionDAGISelPass",
                          *Rows.begin());
  return Aliases;
}

Expected<PassAliases> findPassAliases(const SourcePair &Sources,
                                      const Cache &Store) {
  const std::vector<std::string> Directories = {"llvm/include/llvm",
                                                "llvm/lib"};
  const Path Name =
      Path("passes") / digestOfParts({programDigest(), Sources.Base.Tree});
  cache::v1::PassAliases Stored;
  PassAliases Aliases;
  if (const auto Record = Store.readRecord(Name);
      Record && Stored.ParseFromString(*Record)) {
    Aliases.insert(Stored.aliases().begin(), Stored.aliases().end());
  } else {
    ASSIGN_OR_RETURN(Aliases, readAliases(Sources.Base, Directories));
    Stored.mutable_aliases()->insert(Aliases.begin(), Aliases.end());
    RETURN_IF_ERROR(
        Store.writeRecord(Tier::Shared, Name, Stored.SerializeAsString()));
  }

  // A pass that the branch adds or ports is registered in the files that it
  // edits.
  constexpr size_t MaxEditedFiles = 200;
  std::vector<std::string> Args = {
      "diff-tree",       "-r", "-z", "--name-only", Sources.Base.Tree,
      Sources.Head.Tree, "--"};
  append_range(Args, Directories);
  ASSIGN_OR_RETURN(const std::string Listing,
                   Sources.Base.Repository.output(Args));
  if (!Listing.contains("PassRegistry.def"))
    return Aliases;
  std::vector<std::string> Edited;
  for (const StringRef File : split(StringRef(Listing).drop_back(), '\0'))
    Edited.push_back(":(literal)" + File.str());
  ASSIGN_OR_RETURN(PassAliases Added,
                   readAliases(Sources.Head, Edited.size() > MaxEditedFiles
                                                 ? Directories
                                                 : Edited));
  Aliases.merge(Added);
  return Aliases;
}

} // namespace regbench::toolchain
