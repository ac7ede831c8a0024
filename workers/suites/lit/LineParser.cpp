#include "workers/suites/lit/LineParser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regbench::lit {
namespace {

constexpr size_t MaxFolderBytes = 1024;
constexpr size_t MaxExports = 64;

/// Takes one word from \p Rest, and removes its quotes.
Expected<std::string> takeWord(StringRef &Rest) {
  std::string Word;
  char Quote = 0;
  size_t I = 0;
  for (; I < Rest.size(); ++I) {
    const char C = Rest[I];
    const char Next = I + 1 < Rest.size() ? Rest[I + 1] : '\0';
    if (C == '\0')
      return createStringError("a NUL byte");
    if (!Quote && (isSpace(C) || StringRef("|&;<>").contains(C)))
      break;
    if (!Quote && (C == '`' || (C == '$' && Next == '(')))
      return createStringError("command substitution");
    if (C == Quote)
      Quote = 0;
    else if (!Quote && (C == '\'' || C == '"'))
      Quote = C;
    else if (C == '\\' && Next && Quote != '\'' &&
             (!Quote || Next == '"' || Next == '\\'))
      Word += Rest[++I];
    else
      Word += C;
  }
  if (Quote)
    return createStringError("a quote is not closed");
  if (I == 0)
    return createStringError("a word is missing");
  Rest = Rest.drop_front(I);
  return Word;
}

bool startsRedirect(StringRef Text) {
  if (isDigit(Text.front()))
    Text = Text.drop_front();
  return Text.starts_with("<") || Text.starts_with(">") ||
         Text.starts_with("&>");
}

bool isAssignment(StringRef Word) {
  const StringRef Name =
      Word.take_while([](char C) { return isAlnum(C) || C == '_'; });
  return !Name.empty() && Word.drop_front(Name.size()).starts_with("=");
}

/// Moves `not`, `env` and assignments out of the arguments.
void takePrefixes(SimpleCommand &Command) {
  ArrayRef<std::string> Args = Command.Args;
  for (; !Args.empty(); Args = Args.drop_front()) {
    if (Args[0] == "not" && Args.size() > 1 && Args[1] == "--crash") {
      Command.Expected = Expectation::Crash;
      Args = Args.drop_front();
    } else if (Args[0] == "not") {
      Command.Expected = Command.Expected == Expectation::Success
                             ? Expectation::Failure
                             : Expectation::Success;
    } else if (isAssignment(Args[0])) {
      Command.Environment.push_back(Args[0]);
    } else if (Args[0] == "-u" && Args.size() > 1) {
      // Commands start with an empty environment, so nothing needs unsetting.
      Args = Args.drop_front();
    } else if (Args[0] != "env") {
      break;
    }
  }
  Command.Args = Args.vec();
}

} // namespace

std::string LineParser::fromFolder(StringRef Path) const {
  std::string Prefix;
  if (!Folder.empty())
    for (size_t Up = 0, Depth = count(Folder, '/'); Up <= Depth; ++Up)
      Prefix += "../";
  else if (Path.starts_with("-") || Path.starts_with("@"))
    Prefix = "./";
  return Prefix + (Path.empty() ? "." : Path.str());
}

std::string LineParser::substitute(StringRef Word, SimpleCommand &Into) const {
  const StringRef Name = sys::path::filename(File);
  std::string Result;
  std::optional<size_t> SourceStart;
  bool NamesFolder = false;
  while (Word.contains('%')) {
    const auto [Before, After] = Word.split('%');
    Result += Before;
    Word = After;
    const auto Take = [&](StringRef Key) {
      return Word.consume_front(Key) || Word.consume_front("/" + Key.str());
    };
    if (Word.consume_front("%")) {
      Result += '%';
    } else if (Take("llc_dwarf")) {
      Result += "llc";
    } else if (Take("basename_t")) {
      Result += Name;
    } else if (Take("s")) {
      SourceStart = Result.size();
      Result += fromFolder(File);
    } else if (Take("S") || Take("p")) {
      SourceStart = Result.size();
      NamesFolder = Word.empty();
      Result += fromFolder(sys::path::parent_path(File));
    } else if (Take("t")) {
      Result += fromFolder((TemporaryFolder + "/" + Name + ".tmp").str());
    } else if (Take("T")) {
      Result += fromFolder(TemporaryFolder);
    } else {
      Result += '%';
    }
  }
  Result += Word;
  if (SourceStart && !NamesFolder)
    Into.Sources.push_back(Into.resolve(Result.substr(*SourceStart)));
  return Result;
}

Error LineParser::parseRedirect(StringRef &Rest, SimpleCommand &Into) const {
  using enum Redirect::Mode;
  std::optional<int> Stream;
  if (isDigit(Rest.front())) {
    Stream = Rest.front() - '0';
    Rest = Rest.drop_front();
  }
  bool Both = Rest.consume_front("&");
  Redirect::Mode How = Write;
  if (Rest.consume_front("<"))
    How = Read;
  else if (Rest.consume_front(">>"))
    How = Append;
  else if (Rest.consume_front(">&"))
    How = Duplicate;
  else
    Rest.consume_front(">");
  Rest = Rest.ltrim();
  Expected<std::string> Word = takeWord(Rest);
  if (!Word)
    return Word.takeError();
  if (*Word == "/dev/stdout" || *Word == "/dev/stderr") {
    *Word = *Word == "/dev/stdout" ? "1" : "2";
    How = How == Read ? Read : Duplicate;
  }
  if (How == Duplicate && *Word != "1" && *Word != "2") {
    How = Write;
    Both = true;
  }
  const int Number = Stream.value_or(How == Read ? 0 : 1);
  if (Number > 2 || (Number == 0) != (How == Read))
    return createStringError("a redirection of stream " + Twine(Number));
  Into.Redirects.push_back(
      {Number, How,
       How == Duplicate ? *Word : Into.resolve(substitute(*Word, Into))});
  if (Both)
    Into.Redirects.push_back({2, Duplicate, "1"});
  return Error::success();
}

Expected<SimpleCommand> LineParser::parseCommand(StringRef &Rest) const {
  SimpleCommand Command{.Environment = Exported, .Folder = Folder};
  while (!(Rest = Rest.ltrim()).empty()) {
    if (startsRedirect(Rest)) {
      if (Error E = parseRedirect(Rest, Command))
        return E;
      continue;
    }
    if (StringRef("|&;").contains(Rest.front()))
      break;
    Expected<std::string> Word = takeWord(Rest);
    if (!Word)
      return Word.takeError();
    Command.Args.push_back(substitute(*Word, Command));
  }
  takePrefixes(Command);
  if (Command.Args.empty())
    return createStringError("a command is missing");
  return Command;
}

bool LineParser::changesState(const SimpleCommand &Command) {
  if (Command.program() == "cd")
    Folder = Command.resolve(Command.Args.back());
  else if (Command.program() == "export")
    copy_if(Command.Args, std::back_inserter(Exported), isAssignment);
  else
    return false;
  return true;
}

Expected<std::vector<Pipeline>> LineParser::parse(StringRef Text,
                                                  unsigned Line) {
  std::vector<Pipeline> Steps;
  bool AfterOr = false;
  while (!(Text = Text.ltrim()).empty()) {
    if (Folder.size() > MaxFolderBytes || Exported.size() > MaxExports)
      return createStringError("too many uses of cd or export");
    Pipeline Step{.Line = Line, .OnlyAfterFailure = AfterOr};
    do {
      Expected<SimpleCommand> Command = parseCommand(Text);
      if (!Command)
        return Command.takeError();
      Step.Commands.push_back(std::move(*Command));
    } while (!Text.starts_with("||") && Text.consume_front("|"));
    AfterOr = Text.consume_front("||");
    if (!AfterOr && !Text.empty() && !Text.consume_front("&&") &&
        !Text.consume_front(";"))
      return createStringError("a background job");
    if (!changesState(Step.Commands.front()))
      Steps.push_back(std::move(Step));
  }
  return Steps;
}

} // namespace regbench::lit
