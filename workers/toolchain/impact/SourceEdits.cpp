// Reads a branch's changed lines from git.

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/toolchain/impact/ChangedLines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench::toolchain {
namespace {

bool isSourceFile(StringRef File) {
  return is_contained({".c", ".cpp", ".def", ".h", ".inc", ".td"},
                      sys::path::extension(File)) &&
         !File.contains("/test/") && !File.contains("/unittests/");
}

bool hasCode(StringRef Line) {
  Line = Line.trim();
  return !Line.empty() && !Line.starts_with("//") &&
         !(Line.starts_with("/*") && Line.find("*/") + 2 >= Line.size());
}

/// For each line, whether it is in an assert or under a test of NDEBUG.
std::vector<bool> findAssertionLines(ArrayRef<StringRef> Lines) {
  std::vector<bool> Result, Conditionals;
  int ParenthesisDepth = 0;
  for (StringRef Line : Lines) {
    if (StringRef Directive = Line.ltrim(); Directive.consume_front("#")) {
      if (Directive.ltrim().starts_with("if"))
        Conditionals.push_back(Line.contains("NDEBUG"));
      else if (Directive.ltrim().starts_with("endif") && !Conditionals.empty())
        Conditionals.pop_back();
    }
    if (!ParenthesisDepth)
      Line = Line.substr(std::min({Line.find("assert("), Line.find("assert ("),
                                   Line.find("llvm_unreachable(")}));
    Result.push_back(ParenthesisDepth || !Line.empty() ||
                     is_contained(Conditionals, true));
    ParenthesisDepth =
        std::max<int>(0, ParenthesisDepth + Line.count('(') - Line.count(')'));
  }
  return Result;
}

} // namespace

void parseEdit(StringRef Diff, StringRef Content, SourceEdit &Edit) {
  const auto Lines = to_vector(split(Content, '\n'));
  const std::vector<bool> IsAssertion = findAssertionLines(Lines);
  const Regex Statistic(
      R"(STATISTIC *\(|\+\+ *Num[A-Z]|Num[A-Z][[:alnum:]]* *\+[+=])");
  const auto AddLine = [&](uint32_t Number) {
    if (Number == 0 || Number > Lines.size() || !hasCode(Lines[Number - 1]))
      return false;
    Edit.Lines.insert(Number);
    Edit.ChangesAssertions |= IsAssertion[Number - 1];
    Edit.ChangesStatistics |= Statistic.match(Lines[Number - 1]);
    return true;
  };

  SmallVector<StringRef> Match;
  Edit.Keywords = {sys::path::stem(Edit.File).str()};
  if (Regex("#define +DEBUG_TYPE +\"([^\"]+)\"").match(Content, &Match))
    Edit.Keywords.emplace_back(Match[1]);

  const Regex Header(
      "^@@ -[0-9,]+ \\+([0-9]+)(,([0-9]+))? @@(.*[ :*&]([A-Za-z0-9_]+)\\()?");
  uint32_t First = 0;
  bool OnlyDeletes = false;
  for (const StringRef Line : split(Diff, '\n')) {
    if (Line.starts_with("@@") && Header.match(Line, &Match)) {
      uint32_t Count = 1;
      to_integer(Match[1], First, 10);
      to_integer(Match[3], Count, 10);
      OnlyDeletes = true;
      for (uint32_t Number = First; Number < First + Count; ++Number)
        OnlyDeletes &= !AddLine(Number);
      First += std::max(Count, 1U);
      if (!Match[5].empty())
        Edit.Keywords.emplace_back(Match[5]);
    } else if (OnlyDeletes && Line.starts_with("-") &&
               hasCode(Line.substr(1))) {
      OnlyDeletes = false;
      while (First <= Lines.size() && !AddLine(First))
        ++First;
    }
  }
}

Expected<std::vector<SourceEdit>> findSourceEdits(const SourcePair &Sources) {
  const GitRepository &Git = Sources.Head.Repository;
  ASSIGN_OR_RETURN(
      const std::string Listing,
      Git.output({"diff-tree", "-r", "-z", "--no-renames", "--diff-filter=AM",
                  Sources.Base.Tree, Sources.Head.Tree}));
  std::vector<SourceEdit> Edits;
  // Each entry is ":MODE MODE OLD NEW STATUS", and then the path.
  const auto Fields = to_vector(split(Listing, '\0'));
  for (size_t I = 0; I + 1 < Fields.size(); I += 2) {
    const auto Status = to_vector(split(Fields[I], ' '));
    if (!isSourceFile(Fields[I + 1]) || !Status[1].starts_with("100"))
      continue;
    ASSIGN_OR_RETURN(const std::string Content,
                     Git.output({"cat-file", "blob", Status[3].str()}));
    std::string Diff = "@@ -0,0 +1," + utostr(count(Content, '\n') + 1) + " @@";
    if (Status[4] == "M") {
      ASSIGN_OR_RETURN(
          Diff, Git.output({"diff", "--no-ext-diff", "--no-textconv",
                            "--no-color", "--text", "--inter-hunk-context=0",
                            "-U0", Status[2].str(), Status[3].str()}));
    }
    SourceEdit Edit{toText(Fields[I + 1])};
    parseEdit(Diff, Content, Edit);
    if (!Edit.Lines.empty())
      Edits.push_back(std::move(Edit));
  }
  return Edits;
}

} // namespace regbench::toolchain
