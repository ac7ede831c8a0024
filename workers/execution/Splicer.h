// Combines functions from the two sides' assembly of one file. Each function
// keeps exactly the instructions that its side generated.

#ifndef REGBENCH_WORKERS_EXECUTION_SPLICER_H
#define REGBENCH_WORKERS_EXECUTION_SPLICER_H

#include "support/Sides.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace regbench::execution {

class Splicer {
public:
  /// A function, or the text between two functions.
  struct Chunk {
    std::string Function;
    std::string Text;
    /// Equal on both sides if the code is.
    std::string NormalizedCode;
  };

  /// Both are ELF assembly with llc's comments.
  Splicer(llvm::StringRef Base, llvm::StringRef Head);
  Splicer(const Splicer &) = delete;

  /// Empty if the data differs too, as one side's functions may then not work
  /// with the data of the other.
  std::vector<std::string> findChangedFunctions() const;

  /// Assembly with the head's \p HeadFunctions, and the base's other functions.
  std::string splice(llvm::ArrayRef<std::string> HeadFunctions) const;

private:
  PerSide<std::vector<Chunk>> Chunks;
  /// Null for a side that lacks the function.
  std::map<std::string, PerSide<const Chunk *>> Functions;
  /// The definitions of the head's block labels that its data refers to.
  std::vector<std::string> LabelsInData;
};

} // namespace regbench::execution

#endif
