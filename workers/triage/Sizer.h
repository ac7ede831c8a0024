// Has a helper process assemble functions. A broken branch can print what makes
// LLVM's assembler crash or loop, and that must not take the worker with it.
//
// The worker writes a request into a file and sends one byte. The request is a
// line each for the triple, the features and the functions' last lines, and
// then the source. The helper replaces it with a line for each function, which
// has its size or is empty, and sends one byte back.

#ifndef REGBENCH_WORKERS_TRIAGE_SIZER_H
#define REGBENCH_WORKERS_TRIAGE_SIZER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <vector>

namespace regbench::triage {

enum SizerDescriptors : int { SizerFileFD = 3, SizerSocketFD };

using Sizes = std::vector<std::optional<uint64_t>>;

/// The label at the "begin" or the "end" of a function in the source.
inline std::string boundary(size_t Function, llvm::StringRef Which) {
  return (".Lregbench_" + Which + llvm::Twine(Function)).str();
}

/// Any thread may call it, and each keeps a helper until it ends.
Sizes assembleApart(llvm::StringRef Triple, llvm::StringRef Features,
                    llvm::ArrayRef<unsigned> LastLines, llvm::StringRef Source);

} // namespace regbench::triage

#endif
