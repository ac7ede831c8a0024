// The baseline's own opt, FileCheck and other programs that RUN lines name.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BASELINE_TOOLS_H
#define REGBENCH_WORKERS_TOOLCHAIN_BASELINE_TOOLS_H

#include "workers/toolchain/BuildSession.h"

#include <mutex>

namespace regbench::toolchain {

/// Any thread may call it.
class BaselineTools {
public:
  /// \p Info describes the baseline of \p Request.
  BaselineTools(PairRequest Request, const v1::BaselineInfo &Info);

  const Path &getDirectory() const { return Programs.getRoot(); }
  /// Implements Toolchain::ProvideTool.
  llvm::Error provideTool(llvm::StringRef Name, const BuildProgress &Progress,
                          const std::stop_token &Stop);

private:
  llvm::Error buildTool(BuildSession &Session, const std::string &Name,
                        const std::stop_token &Stop) const;

  PairRequest Request;
  const ContentStore Programs;
  std::mutex Mutex;
  std::set<std::string> FailedNames;
};

} // namespace regbench::toolchain

#endif
