// Folders as messages.

#ifndef REGBENCH_SUPPORT_FILESETS_H
#define REGBENCH_SUPPORT_FILESETS_H

#include "support/Files.h"

namespace regbench::v1 {
class FileSet;
} // namespace regbench::v1

namespace regbench {

void addFile(v1::FileSet &Files, const std::string &Name, std::string Content,
             bool Executable = false);

/// An InputError if a file's path leaves its folder.
llvm::Error checkPaths(const v1::FileSet &Files);

/// Writes nothing unless the paths pass that check.
llvm::Error writeFiles(const v1::FileSet &Files, const Path &Folder);

} // namespace regbench

#endif
