// What the baseline's objects bring to a link.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_LINK_RELEASEDSYMBOLS_H
#define REGBENCH_WORKERS_TOOLCHAIN_LINK_RELEASEDSYMBOLS_H

#include "workers/toolchain/link/Linker.h"

namespace regbench::toolchain {

struct ReleasedSymbols {
  /// The COMDAT groups that they supply.
  llvm::StringSet<> Groups;
  /// The symbols that they could take from a recompiled unit.
  llvm::StringSet<> Imports;
  /// A symbol in each of their sections of data.
  std::vector<std::string> Data;
};

/// Any thread may call it. The last answer is kept, since all the links of a
/// run ask the same. \p Host names the installed packages.
llvm::Expected<std::shared_ptr<const ReleasedSymbols>>
releasedSymbols(const LinkInputs &Inputs, const Cache &Store,
                const std::string &Host);

/// Follows a link, in which the first COMDAT group of each name is kept.
class KeptGroups {
public:
  explicit KeptGroups(const ReleasedSymbols &Release) : Release(Release) {}

  /// Whether an earlier object has the group. No group is never dropped.
  bool drops(llvm::StringRef Group) const {
    return !Group.empty() &&
           (Release.Groups.contains(Group) || Own.contains(Group));
  }
  void add(llvm::ArrayRef<llvm::StringRef> Groups) { Own.insert_range(Groups); }

private:
  const ReleasedSymbols &Release;
  llvm::StringSet<> Own;
};

} // namespace regbench::toolchain

#endif
