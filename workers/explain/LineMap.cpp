#include "workers/explain/LineMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench {

FileLineMap::FileLineMap(std::string File, PerSide<std::string> Content,
                         StringRef Diff)
    : File(std::move(File)) {
  for (const v1::Side Side : BothSides)
    for (const StringRef Line : split(Content[Side], '\n'))
      Lines[Side].emplace_back(Line.trim());
  const Regex Header("^@@ -([0-9]+)(,([0-9]+))? \\+([0-9]+)(,([0-9]+))? @@");
  const auto ParseRange = [](StringRef First, StringRef Count) {
    uint32_t Begin = 0, LineCount = 1;
    to_integer(First, Begin, 10);
    to_integer(Count, LineCount, 10);
    // An empty range is given by the line before it.
    Begin += LineCount == 0;
    return LineRange{Begin, Begin + LineCount};
  };
  SmallVector<StringRef> Match;
  for (const StringRef Line : split(Diff, '\n'))
    if (Line.starts_with("@@") && Header.match(Line, &Match))
      Hunks.push_back(
          {ParseRange(Match[1], Match[3]), ParseRange(Match[4], Match[6])});
}

StringRef FileLineMap::getLine(v1::Side Side, uint32_t Line) const {
  return Line - 1 < Lines[Side].size() ? StringRef(Lines[Side][Line - 1]) : "";
}

SourceLine FileLineMap::mapLine(v1::Side Side, uint32_t Line) const {
  SourceLine Result{
      .File = File, .Line = Line, .IsInEditedFile = !Hunks.empty()};
  const auto Next = partition_point(
      Hunks, [&](const auto &Hunk) { return Hunk[Side].Begin <= Line; });
  if (Next == Hunks.begin())
    return Result;
  const PerSide<LineRange> &Hunk = Next[-1];
  Result.IsChanged = Line < Hunk[Side].End;
  if (Side == v1::SIDE_HEAD)
    return Result;
  if (!Result.IsChanged) {
    Result.Line = Line - Hunk.Base.End + Hunk.Head.End;
    return Result;
  }
  const StringRef Text = getLine(Side, Line);
  unsigned MinDistance = Text.size() / 2 + 1;
  Result.IsRemoved = true;
  for (uint32_t Candidate = Hunk.Head.Begin;
       Candidate < Hunk.Head.End && MinDistance; ++Candidate) {
    const unsigned Distance =
        Text.edit_distance(getLine(v1::SIDE_HEAD, Candidate),
                           /*AllowReplacements=*/true, MinDistance);
    if (Distance < MinDistance) {
      MinDistance = Distance;
      Result.Line = Candidate;
      Result.IsRemoved = false;
    }
  }
  return Result;
}

std::string FileLineMap::getText(const SourceLine &Position) const {
  return getLine(Position.IsRemoved ? v1::SIDE_BASE : v1::SIDE_HEAD,
                 Position.Line)
      .str();
}

Expected<const FileLineMap *> LineMap::loadFile(const std::string &File) {
  if (const auto It = Files.find(File); It != Files.end())
    return &It->second;
  const GitRepository &Git = Sources->Head.Repository;
  PerSide<std::string> Content;
  // query gives the empty string for a file that the side lacks.
  ASSIGN_OR_RETURN(Content.Base, Git.query({"cat-file", "blob",
                                            Sources->Base.Tree + ":" + File}));
  ASSIGN_OR_RETURN(Content.Head, Git.query({"cat-file", "blob",
                                            Sources->Head.Tree + ":" + File}));
  ASSIGN_OR_RETURN(
      const std::string Diff,
      Git.output({"--literal-pathspecs", "diff-tree", "-r", "-U0", "--text",
                  "--ignore-all-space", "--no-renames", Sources->Base.Tree,
                  Sources->Head.Tree, "--", File}));
  return &Files.try_emplace(File, File, std::move(Content), Diff).first->second;
}

Expected<SourceLine> LineMap::mapLine(v1::Side Side, const std::string &File,
                                      uint32_t Line) {
  if (Sources && !EditedFiles) {
    ASSIGN_OR_RETURN(
        const std::string Listing,
        Sources->Head.Repository.output({"diff-tree", "-r", "-z", "--name-only",
                                         "--no-renames", Sources->Base.Tree,
                                         Sources->Head.Tree}));
    EditedFiles.emplace();
    for (const StringRef Name : split(Listing, '\0'))
      EditedFiles->emplace(Name);
  }
  if (!Line || !Sources || !EditedFiles->contains(File))
    return SourceLine{File, Line};
  ASSIGN_OR_RETURN(const FileLineMap *Versions, loadFile(File));
  return Versions->mapLine(Side, Line);
}

Expected<std::string> LineMap::getText(const SourceLine &Position) {
  if (!Sources)
    return "";
  ASSIGN_OR_RETURN(const FileLineMap *Versions, loadFile(Position.File));
  return Versions->getText(Position);
}

} // namespace regbench
