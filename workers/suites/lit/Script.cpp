#include "workers/suites/lit/Script.h"

#include "workers/suites/lit/LineParser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::lit {
namespace {

constexpr StringLiteral Keywords[] = {"RUN",      "REDEFINE",    "DEFINE",
                                      "REQUIRES", "UNSUPPORTED", "XFAIL"};

struct Directive {
  StringRef Keyword;
  unsigned Line = 0;
  std::string Text;
};

/// The first keyword anywhere in \p Line, and what follows its colon.
std::pair<StringRef, StringRef> findKeyword(StringRef Line) {
  for (size_t Colon = Line.find(':'); Colon != StringRef::npos;
       Colon = Line.find(':', Colon + 1))
    for (StringRef Keyword : Keywords)
      if (Colon > 0 && Line[Colon - 1] == Keyword.back() &&
          Line.take_front(Colon).ends_with(Keyword))
        return {Keyword, Line.drop_front(Colon + 1).trim()};
  return {};
}

/// The directives, with continuation lines joined.
std::vector<Directive> findDirectives(StringRef Text) {
  std::vector<Directive> Found;
  bool Continued = false;
  for (unsigned Number = 1; !Text.empty() && Found.size() <= MaxDirectives;
       ++Number) {
    StringRef Line;
    std::tie(Line, Text) = Text.split('\n');
    auto [Keyword, Value] = findKeyword(Line);
    if (Keyword.empty()) {
      if (Line.ends_with("END.") || Line.ends_with("END.\r"))
        break;
      continue;
    }
    if (!Continued || Found.back().Keyword != Keyword)
      Found.push_back({Keyword, Number, ""});
    else
      Found.back().Text += ' ';
    Continued = Value.consume_back("\\");
    Found.back().Text += Value;
  }
  return Found;
}

class ScriptReader {
public:
  ScriptReader(StringRef File, const Features &Available)
      : Lines(File), Available(Available) {}

  Script read(StringRef Text) {
    const std::vector<Directive> Directives = findDirectives(Text);
    if (Directives.size() > MaxDirectives)
      return {
          .BadLines = {{Directives.back().Line,
                        "more than " + utostr(MaxDirectives) + " directives"}}};
    for (const Directive &D : Directives) {
      Error E = apply(D);
      if (!E)
        continue;
      std::string Problem = toString(std::move(E));
      if (D.Keyword != "RUN" || StringRef(D.Text).contains("llc") ||
          StringRef(D.Text).contains("%{"))
        Result.BadLines.push_back({D.Line, std::move(Problem)});
    }
    return std::move(Result);
  }

private:
  static Error tooLong() {
    return createStringError("longer than " + utostr(MaxDirectiveBytes) +
                             " bytes");
  }

  Error apply(const Directive &D) {
    if (D.Text.size() > MaxDirectiveBytes)
      return tooLong();
    if (D.Keyword == "RUN")
      return addRunLine(D);
    return D.Keyword.ends_with("DEFINE") ? define(D) : addConditions(D);
  }

  Error addRunLine(const Directive &D) {
    std::string Text = D.Text;
    // A later definition may use an earlier one.
    for (const auto &[Name, Value] : reverse(Definitions))
      for (size_t At = Text.find(Name); At != std::string::npos;
           At = Text.find(Name, At + Value.size()))
        if (Text.replace(At, Name.size(), Value).size() > MaxDirectiveBytes)
          return tooLong();
    StringRef Rest = Text;
    Expected<std::string> Chosen = chooseBranches(Rest, 0);
    if (!Chosen)
      return Chosen.takeError();
    auto Steps = Lines.parse(*Chosen, D.Line);
    if (!Steps)
      return Steps.takeError();
    for (const Pipeline &Step : *Steps)
      Commands += Step.Commands.size();
    if (Commands > 4 * MaxDirectives)
      return createStringError("too many commands in one test");
    move(*Steps, std::back_inserter(Result.Steps));
    return Error::success();
  }

  /// Resolves each %if in \p Rest, up to the "%}" that ends a nested branch.
  Expected<std::string> chooseBranches(StringRef &Rest, unsigned Depth) const {
    if (Depth > MaxNesting)
      return createStringError("%if is nested too deeply");
    std::string Text;
    while (!Rest.empty()) {
      if (Depth > 0 && Rest.consume_front("%}"))
        return Text;
      if (!Rest.consume_front("%if ")) {
        const size_t Length = Rest.starts_with("%%") ? 2 : 1;
        Text += Rest.take_front(Length);
        Rest = Rest.drop_front(Length);
        continue;
      }
      StringRef Condition;
      std::tie(Condition, Rest) = Rest.split("%{");
      const std::optional<bool> Holds = Available.evaluate(Condition);
      if (!Holds)
        return createStringError("a malformed condition after %if");
      for (const bool Branch : {true, false}) {
        Expected<std::string> Body = chooseBranches(Rest, Depth + 1);
        if (!Body)
          return Body;
        if (Branch == *Holds)
          Text += *Body;
        StringRef Else = Rest.ltrim();
        if (!Branch || !Else.consume_front("%else") ||
            !(Else = Else.ltrim()).consume_front("%{"))
          break;
        Rest = Else;
      }
    }
    if (Depth > 0)
      return createStringError("%} is missing");
    return Text;
  }

  Error define(const Directive &D) {
    const auto [Left, Right] = StringRef(D.Text).split('=');
    const StringRef Name = Left.trim();
    if (!Name.starts_with("%{") || !Name.ends_with("}"))
      return createStringError(D.Keyword + " needs a name like %{name}");
    const auto Known = find_if(
        Definitions, [&](const auto &Entry) { return Entry.first == Name; });
    if (Known == Definitions.end())
      Definitions.emplace_back(Name, Right.trim());
    else
      Known->second = Right.trim();
    return Error::success();
  }

  Error addConditions(const Directive &D) {
    for (StringRef Condition : split(D.Text, ',')) {
      Condition = Condition.trim();
      if (Condition.empty())
        continue;
      const std::optional<bool> Holds =
          Condition == "*" ? true : Available.evaluate(Condition);
      if (!Holds)
        return createStringError("a malformed condition after " + D.Keyword);
      if (D.Keyword == "XFAIL")
        Result.ExpectedToFail |= *Holds;
      else if (*Holds == (D.Keyword == "UNSUPPORTED"))
        Result.RuledOutBy = (D.Keyword + ": " + Condition).str();
    }
    return Error::success();
  }

  LineParser Lines;
  const Features &Available;
  std::vector<std::pair<std::string, std::string>> Definitions;
  size_t Commands = 0;
  Script Result;
};

} // namespace

Script parseScript(StringRef File, StringRef Text, const Features &Available) {
  return ScriptReader(File, Available).read(Text);
}

} // namespace regbench::lit
