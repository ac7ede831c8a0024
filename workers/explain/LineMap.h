// Gives a source line one identity on both sides.

#ifndef REGBENCH_WORKERS_EXPLAIN_LINEMAP_H
#define REGBENCH_WORKERS_EXPLAIN_LINEMAP_H

#include "support/Error.h"
#include "support/Git.h"
#include "support/Sides.h"

#include <map>
#include <optional>
#include <set>

namespace regbench {

struct SourceLine {
  std::string File;
  /// In the head's file, or in the base's if IsRemoved.
  uint32_t Line = 0;
  bool IsRemoved = false;
  /// The branch adds, edits or removes the line.
  bool IsChanged = false;
  /// The branch changes some line of the file.
  bool IsInEditedFile = false;

  auto operator<=>(const SourceLine &) const = default;
};

/// The two versions of one file.
class FileLineMap {
public:
  /// \p Diff is a unified diff with no context lines.
  FileLineMap(std::string File, PerSide<std::string> Content,
              llvm::StringRef Diff);

  /// An edited line of the base maps to the most similar line of its hunk.
  SourceLine mapLine(v1::Side Side, uint32_t Line) const;
  std::string getText(const SourceLine &Position) const;

private:
  struct LineRange {
    uint32_t Begin = 0, End = 0;
  };
  llvm::StringRef getLine(v1::Side Side, uint32_t Line) const;

  std::string File;
  PerSide<std::vector<std::string>> Lines;
  std::vector<PerSide<LineRange>> Hunks;
};

/// Reads each file from git when it is first needed.
class LineMap {
public:
  /// Without \p Sources, no line is changed and none has a text.
  explicit LineMap(std::optional<SourcePair> Sources)
      : Sources(std::move(Sources)) {}

  /// Only a file that the branch edits is read.
  llvm::Expected<SourceLine> mapLine(v1::Side Side, const std::string &File,
                                     uint32_t Line);
  llvm::Expected<std::string> getText(const SourceLine &Position);

private:
  llvm::Expected<const FileLineMap *> loadFile(const std::string &File);

  std::optional<SourcePair> Sources;
  std::optional<std::set<std::string>> EditedFiles;
  std::map<std::string, FileLineMap> Files;
};

} // namespace regbench

#endif
