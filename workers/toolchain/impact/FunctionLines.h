// The source lines and inlined frames of the measured code.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_IMPACT_FUNCTIONLINES_H
#define REGBENCH_WORKERS_TOOLCHAIN_IMPACT_FUNCTIONLINES_H

#include "support/Error.h"

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace regbench {

/// One frame at an instruction.
struct SourceFrame {
  /// Mangled if the debug information has a linkage name.
  std::string Function;
  /// As in the repository, or a path outside it.
  std::string File;
  /// 0 if the instruction has no line.
  uint32_t Line = 0;
};

/// Describes the functions of measured objects through copies of those objects
/// that have line tables. Used by one thread.
class FunctionLines {
public:
  FunctionLines();
  FunctionLines(FunctionLines &&);
  FunctionLines &operator=(FunctionLines &&);
  ~FunctionLines();

  /// Adds each function of \p Measured whose bytes are equal in \p Annotated.
  /// Of functions with one name and size, the first that is added counts.
  llvm::Error addUnit(llvm::StringRef Measured, llvm::StringRef Annotated);

  /// The frames at \p Offset in the function \p Name of \p Size bytes,
  /// outermost first. Empty if that function was not added.
  std::vector<SourceFrame> findFrames(const std::string &Name, uint64_t Size,
                                      uint64_t Offset) const;

  /// The functions that were left out because line tables changed their code.
  const std::set<std::string> &getMismatchedNames() const {
    return MismatchedNames;
  }

private:
  struct Unit;
  struct Location {
    Unit *Owner;
    uint64_t Section, Offset;
  };
  std::vector<std::unique_ptr<Unit>> Units;
  std::map<std::pair<std::string, uint64_t>, Location> Locations;
  std::set<std::string> MismatchedNames;
};

/// The mangled names of the functions that \p Object defines.
llvm::Expected<std::vector<std::string>>
listFunctionNames(llvm::StringRef Object);

/// \p File, a path in a line table, as it is in the repository. A generated
/// file or a system header keeps only its name.
std::string getRepositoryPath(const std::string &File);

} // namespace regbench

#endif
