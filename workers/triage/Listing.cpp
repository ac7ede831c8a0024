// Reads assembly, MIR and machine function dumps, one line at a time.

#include "workers/triage/Listing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace regbench::triage {
namespace {

constexpr StringLiteral BeginMarker = " -- Begin function ";
constexpr StringLiteral DumpMarker = "# Machine code for function ";

StringRef trimmed(StringRef Text) {
  const auto IsSpace = [](char C) { return isSpace(C); };
  Text = Text.drop_while(IsSpace);
  while (!Text.empty() && IsSpace(Text.back()))
    Text = Text.drop_back();
  return Text;
}

/// The comment marker in front of the first "Begin function".
StringRef findCommentMarker(StringRef Text) {
  const size_t At = Text.find(BeginMarker);
  if (At == StringRef::npos)
    return "";
  const StringRef Marker = Text.slice(Text.find_last_of(" \t\n", At) + 1, At);
  return is_contained({"#", "##", "//", ";", "@", "!"}, Marker) ? Marker : "";
}

/// The code and the comment of a line of assembly.
std::pair<StringRef, StringRef> splitComment(StringRef Line, StringRef Marker) {
  if (Marker.empty() || !Line.contains(Marker.front()))
    return {Line, ""};
  bool Quoted = false;
  for (size_t I = 0; I < Line.size(); ++I) {
    if (Line[I] == '"')
      Quoted = !Quoted;
    else if (Quoted)
      I += Line[I] == '\\';
    else if (Line[I] == Marker.front() && (I == 0 || isBlank(Line[I - 1])) &&
             Line.substr(I).starts_with(Marker))
      return {trimmed(Line.take_front(I)), Line.substr(I)};
  }
  return {Line, ""};
}

/// The name of the function that starts at \p Line, if one does.
StringRef functionStartingAt(const Listing &Whole, StringRef Line,
                             StringRef Rest) {
  switch (Whole.Form) {
  case Format::Assembly:
    if (!Line.contains('B'))
      return "";
    return splitComment(Line, Whole.CommentMarker)
        .second.split(BeginMarker)
        .second.rtrim();
  case Format::Mir:
    if (Line.rtrim() != "---" || !Rest.consume_front("name:"))
      return "";
    return takeLine(Rest).trim().trim("'\"");
  case Format::Log:
    return Line.consume_front(DumpMarker) ? Line.rsplit(':').first : "";
  case Format::Binary:
    break;
  }
  return "";
}

bool endsFunction(Format Form, StringRef Line) {
  if (Form == Format::Log)
    return Line.starts_with("# End machine code for function ");
  Line.consume_back("\r");
  return Form == Format::Mir ? Line == "..."
                             : Line.ends_with(" -- End function");
}

bool isNoteDirective(StringRef Word) {
  return Word.starts_with(".cfi_") ||
         is_contained({".loc", ".file", ".ident", ".cv_loc", ".cv_file"}, Word);
}

void readAssembly(StringRef Text, StringRef Marker, bool InFunction,
                  std::vector<Statement> &Out) {
  while (!Text.empty()) {
    const auto [Code, Comment] = splitComment(trimmed(takeLine(Text)), Marker);
    if (!Code.empty()) {
      const StringRef Word = firstWord(Code);
      Role Is = InFunction ? Role::Instruction : Role::Data;
      if (Code.back() == ':' && (Word == Code || Code.front() == '"'))
        Is = Role::Label;
      else if (isNoteDirective(Word) && !Code.contains(';'))
        Is = Role::Note;
      else if (Word.front() == '.')
        Is = Word.starts_with(".inst") ? Is : Role::Data;
      Out.push_back({Is, Code});
    }
    if (Comment.empty())
      continue;
    // What -show-mc-encoding prints is the code itself.
    const StringRef Said = Comment.drop_front(Marker.size()).ltrim();
    const bool IsCode =
        Said.contains("encoding: [") || Said.starts_with("fixup ");
    Out.push_back({IsCode ? Role::Data : Role::Note, Comment});
  }
}

void readBodyLine(StringRef Line, std::vector<Statement> &Out) {
  if (Line.consume_front("liveins:")) {
    Out.push_back({Role::LiveIns, Line.ltrim()});
    return;
  }
  Role Is = Role::Instruction;
  if (Line.starts_with("; predecessors:"))
    Is = Role::Note;
  else if (Line.starts_with("bb."))
    Is = Role::Label;
  Out.push_back({Is, Line});
}

StringRef quotedValue(StringRef Entry, StringRef Key) {
  return Entry.split(Key).second.split('\'').second.split('\'').first;
}

void readMir(StringRef Text, std::vector<Statement> &Out) {
  StringRef Field;
  while (!Text.empty()) {
    const StringRef Raw = takeLine(Text);
    StringRef Line = trimmed(Raw);
    if (Line.empty())
      continue;
    if (!isBlank(Raw.front())) {
      Field = Line.split(':').first;
      const StringRef Value = Line.split(':').second.ltrim();
      if (Field != "liveins" || !(Value.empty() || Value == "[]"))
        Out.push_back({Role::Data, Line});
    } else if (Field == "body") {
      readBodyLine(Line, Out);
    } else if (Field == "liveins" && Line.starts_with("- { reg:")) {
      // A long entry goes on in the next line.
      if (!Line.ends_with("}") && !Text.empty())
        Line = StringRef(Line.data(), takeLine(Text).end() - Line.data());
      Out.push_back({Role::LiveIns, quotedValue(Line, "reg:"),
                     quotedValue(Line, "virtual-reg:")});
    } else {
      Out.push_back(
          {Field == "registers" ? Role::Declaration : Role::Data, Line});
    }
  }
}

void readDump(StringRef Text, std::vector<Statement> &Out) {
  bool InBody = false;
  while (!Text.empty()) {
    StringRef Line = trimmed(takeLine(Text));
    if (Line.empty())
      continue;
    if (Line.consume_front("Function Live Ins:")) {
      for (StringRef Entry : split(Line, ',')) {
        const auto [Register, Copy] = Entry.trim().split(" in ");
        Out.push_back({Role::LiveIns, Register, Copy});
      }
      continue;
    }
    // A block's name may follow its slot index.
    InBody |= Line.starts_with("bb.") || Line.contains("B\tbb.");
    if (InBody)
      readBodyLine(Line, Out);
    else
      Out.push_back(
          {Line.starts_with(DumpMarker) ? Role::Note : Role::Data, Line});
  }
}

} // namespace

Format formatOf(StringRef Content) {
  // The comments of debug information can hold NUL bytes, but every object file
  // has one in its header.
  constexpr size_t HeaderBytes = 20;
  if (Content.contains('\0') &&
      (Content.take_front(HeaderBytes).contains('\0') ||
       !Content.starts_with("\t")))
    return Format::Binary;
  if (Content.starts_with("--- !"))
    return Format::Log;
  if (Content.starts_with("---"))
    return Format::Mir;
  const bool HasDump = Content.starts_with(DumpMarker) ||
                       Content.contains(("\n" + DumpMarker).str());
  return HasDump && !Content.contains(BeginMarker) ? Format::Log
                                                   : Format::Assembly;
}

Listing splitListing(StringRef Text, Format Form) {
  Listing Whole{Form};
  if (Form == Format::Binary) {
    Whole.Parts.push_back({"end", "", Text});
    return Whole;
  }
  if (Form == Format::Assembly)
    Whole.CommentMarker = findCommentMarker(Text);

  StringMap<unsigned> Occurrences;
  Part Open{"start", "", Text};
  const auto Close = [&](const char *End, size_t NextLine, std::string NextKey,
                         StringRef NextFunction) {
    Open.Text = Open.Text.take_front(End - Open.Text.data());
    if (!Open.Text.empty())
      Whole.Parts.push_back(std::move(Open));
    Open = {std::move(NextKey), NextFunction, Text.substr(End - Text.data()),
            NextLine};
  };
  StringRef Rest = Text;
  for (size_t Number = 1; !Rest.empty(); ++Number) {
    const StringRef Line = takeLine(Rest);
    const StringRef Name = functionStartingAt(Whole, Line, Rest);
    if (!Name.empty())
      Close(Line.data(), Number, utostr(Occurrences[Name]++) + " " + Name.str(),
            Name);
    else if (!Open.Function.empty() && endsFunction(Form, Line))
      Close(Rest.data(), Number + 1, "after " + Open.Key, "");
  }
  if (Open.Function.empty())
    Open.Key = "end";
  Close(Text.end(), 0, "", "");
  return Whole;
}

StringRef findFunctionText(StringRef Assembly, StringRef Name) {
  for (const Part &Each : splitListing(Assembly, Format::Assembly).Parts)
    if (Each.Function == Name)
      return Each.Text;
  return "";
}

std::vector<Statement> statementsOf(const Listing &Whole, const Part &Piece) {
  std::vector<Statement> Out;
  const bool InFunction = !Piece.Function.empty();
  if (Whole.Form == Format::Binary) {
    Out.push_back({Role::Data, Piece.Text});
  } else if (Whole.Form == Format::Assembly) {
    readAssembly(Piece.Text, Whole.CommentMarker, InFunction, Out);
  } else if (!InFunction) {
    for (StringRef Line : split(Piece.Text, '\n'))
      if (!trimmed(Line).empty())
        Out.push_back({Role::Data, trimmed(Line)});
  } else if (Whole.Form == Format::Mir) {
    readMir(Piece.Text, Out);
  } else {
    readDump(Piece.Text, Out);
  }
  return Out;
}

} // namespace regbench::triage
