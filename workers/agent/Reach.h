// Tells whether a run of the base reached anything that the branch changes.

#ifndef REGBENCH_WORKERS_AGENT_REACH_H
#define REGBENCH_WORKERS_AGENT_REACH_H

#include "workers/probe/Probe.h"
#include "workers/toolchain/Toolchain.h"

#include <mutex>

namespace regbench {

/// Any thread may call it.
class Reach {
public:
  /// With \p SameFlags false, every case counts as affected.
  Reach(const CodeChanges &Changes, bool SameFlags);

  /// The functions that the base's probe has to trace under layout 0.
  llvm::ArrayRef<uint64_t> traced() const { return Traced; }

  /// The positions in traced() of the changed functions that \p Entered has.
  std::vector<size_t> findEnteredChanges(llvm::StringRef Entered) const;

  /// Whether the head is certain to do just what the base did when it entered
  /// \p Entered. The first call runs the initializers of \p Base in \p Folder.
  llvm::Expected<bool> isUnaffected(llvm::StringRef Entered, Compiler &Base,
                                    const Path &Folder,
                                    const std::stop_token &Stop);

private:
  bool avoidsChanges(llvm::StringRef Entered) const;

  std::vector<uint64_t> Traced;
  /// Positions in Traced.
  std::vector<size_t> Changed;
  std::mutex Mutex;
  /// Whether the sides are alike up to main. Empty until that is known.
  std::optional<bool> StartAlike;
};

} // namespace regbench

#endif
