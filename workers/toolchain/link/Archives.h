// The release's static libraries, and the parts of them that a link takes.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_LINK_ARCHIVES_H
#define REGBENCH_WORKERS_TOOLCHAIN_LINK_ARCHIVES_H

#include "support/Files.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace regbench::toolchain {

/// For each of the release's archives, the members to take from it.
using ArchiveMembers = std::map<std::string, std::vector<std::string>>;

/// The names of the members of one of the release's archives. None if the
/// release has no such archive.
llvm::Expected<llvm::StringSet<>> archiveMembers(llvm::StringRef Archive);

/// Calls \p Visit with each member's bytes, which last until it returns.
llvm::Error
forEachMember(const ArchiveMembers &Wanted,
              llvm::function_ref<llvm::Error(llvm::StringRef)> Visit);

/// The paths of archives that hold exactly these members. Those that have to
/// be written go into \p Draft, and their paths are relative to it.
llvm::Expected<std::vector<std::string>>
writeArchives(const ArchiveMembers &Wanted, const Path &Draft);

} // namespace regbench::toolchain

#endif
