// Splits what llc prints into functions, and functions into statements.

#ifndef REGBENCH_WORKERS_TRIAGE_LISTING_H
#define REGBENCH_WORKERS_TRIAGE_LISTING_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace regbench::triage {

enum class Format {
  Assembly,
  /// YAML documents, as -stop-after and -run-pass write them.
  Mir,
  /// Standard error or remarks, perhaps with dumps of machine functions.
  Log,
  Binary
};

Format formatOf(llvm::StringRef Content);

/// A function, or the text between two functions.
struct Part {
  /// Names the same part in the other side's listing.
  std::string Key;
  /// Empty between functions.
  llvm::StringRef Function;
  llvm::StringRef Text;
  size_t FirstLine = 1;
};

/// Refers to the text that it was made from.
struct Listing {
  Format Form = Format::Assembly;
  /// What starts a comment in assembly. Empty if the text does not show it, and
  /// then nothing is taken for a comment.
  llvm::StringRef CommentMarker;
  /// Together they are the whole text.
  std::vector<Part> Parts;
};

Listing splitListing(llvm::StringRef Text, Format Form);

/// Empty if \p Assembly has no function \p Name.
llvm::StringRef findFunctionText(llvm::StringRef Assembly,
                                 llvm::StringRef Name);

enum class Role {
  Instruction,
  Label,
  /// Data, and whatever else is not known to leave the code alone.
  Data,
  /// A virtual register in the header of a MIR function.
  Declaration,
  /// A comment, or a directive for debuggers and unwinders.
  Note,
  /// A list of registers.
  LiveIns
};

struct Statement {
  Role Is;
  llvm::StringRef Text;
  /// For a live-in of a function, the virtual register it is copied to.
  llvm::StringRef CopiedTo = "";

  bool operator==(const Statement &) const = default;
};

/// The statements of \p Piece, a part of \p Whole, without blanks around them.
std::vector<Statement> statementsOf(const Listing &Whole, const Part &Piece);

/// Removes the first line from \p Text and gives it, without its line feed.
inline llvm::StringRef takeLine(llvm::StringRef &Text) {
  const llvm::StringRef Line = Text.substr(0, Text.find('\n'));
  Text = Text.substr(Line.size() + 1);
  return Line;
}

inline bool isBlank(char C) { return C == ' ' || C == '\t'; }

/// The mnemonic or directive that a statement starts with.
inline llvm::StringRef firstWord(llvm::StringRef Text) {
  return Text.take_until(isBlank);
}

} // namespace regbench::triage

#endif
