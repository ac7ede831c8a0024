// Links recompiled units with what remains of the baseline.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_LINK_LINKER_H
#define REGBENCH_WORKERS_TOOLCHAIN_LINK_LINKER_H

#include "workers/toolchain/Toolchain.h"
#include "workers/toolchain/cache/Cache.h"
#include "workers/toolchain/host/HostToolchain.h"
#include "workers/toolchain/link/Archives.h"
#include "workers/toolchain/source/Snapshot.h"

namespace regbench::toolchain {

struct LinkInputs {
  /// Who is blamed if they do not link, such as "the head".
  std::string Owner;
  v1::Side Side = v1::SIDE_UNSPECIFIED;
  /// What is taken from the release's archives.
  ArchiveMembers Members;
  /// What is taken from any other baseline, as in Objects.
  FileIds BaselineObjects;
  /// From a unit to the digest of its object file.
  FileIds Objects;
  std::vector<std::string> SystemLibraries;

  /// The number of units that the baseline supplies.
  size_t countBaselineUnits() const;
};

/// Any thread or process may link at any time. Programs are linked once, and
/// again only after they have been evicted.
class Linker {
public:
  Linker(const Path &Directory, std::shared_ptr<const HostToolchain> Host)
      : Store(Directory), Folder(Directory), Host(std::move(Host)) {}

  /// Names the program that linkPinned gives, in all of its layouts.
  std::string digestOf(const LinkInputs &Inputs, const LinkInputs &Base) const;

  /// An llc whose data is where it is in the llc made of \p Base. \p Digest is
  /// what digestOf gives for the two.
  llvm::Expected<Path> linkPinned(const LinkInputs &Inputs,
                                  const LinkInputs &Base,
                                  const std::string &Digest, unsigned Layout,
                                  const std::stop_token &Stop) const;

  /// A program that is not measured, and so is made small instead.
  llvm::Expected<Path> linkTool(const LinkInputs &Inputs,
                                const std::stop_token &Stop) const;

private:
  /// Writes the inputs of a link into a folder, and gives the linker's flags.
  using Preparer = llvm::function_ref<llvm::Expected<std::vector<std::string>>(
      const Path &)>;

  llvm::Expected<Path> link(const LinkInputs &Inputs, const Path &Name,
                            Preparer Prepare,
                            const std::stop_token &Stop) const;

  Cache Store;
  Path Folder;
  std::shared_ptr<const HostToolchain> Host;
};

} // namespace regbench::toolchain

#endif
