// Runs the baseline's llvm-reduce, llvm-extract and llvm-dis.

#ifndef REGBENCH_WORKERS_AGENT_REDUCE_REDUCTIONTOOLS_H
#define REGBENCH_WORKERS_AGENT_REDUCE_REDUCTIONTOOLS_H

#include "support/Process.h"
#include "workers/agent/reduce/TestFile.h"

namespace regbench {

class ReductionTools {
public:
  /// Builds the tools if need be.
  static llvm::Expected<ReductionTools> create(const Session &S,
                                               const std::stop_token &Stop);

  /// \p Module as text. Nothing if the tool fails.
  llvm::Expected<std::optional<std::string>>
  disassemble(llvm::StringRef Module, bool PreservesUseLists) const;
  /// \p Module as text, with \p Function as its only definition. Nothing if the
  /// tool fails.
  llvm::Expected<std::optional<std::string>>
  extractFunction(llvm::StringRef Module, const std::string &Function) const;

  /// Calls \p IsInteresting for each candidate that llvm-reduce derives from \p
  /// Module. Returns why it ended early, or the empty string.
  llvm::Expected<std::string>
  reduce(const StandaloneCase &Case, llvm::StringRef Module,
         std::chrono::steady_clock::time_point Deadline,
         llvm::function_ref<llvm::Expected<bool>(llvm::StringRef)>
             IsInteresting) const;

private:
  ReductionTools(Path Directory, std::stop_token Stop)
      : Directory(std::move(Directory)), Stop(std::move(Stop)) {}
  Command createCommand(const char *Tool,
                        llvm::ArrayRef<std::string> Args) const;
  llvm::Expected<std::optional<std::string>>
  filterModule(Command Tool, llvm::StringRef Module) const;

  Path Directory;
  std::stop_token Stop;
};

} // namespace regbench

#endif
