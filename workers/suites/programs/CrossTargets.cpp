#include "workers/suites/programs/CrossTargets.h"

#include "support/Arguments.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regbench {

/// Earlier versions lack --no-default-config.
constexpr unsigned MinClangVersion = 16;

// Debian has no C library for Hexagon and AMDGPU, so they use the headers of a
// processor with the same data model. qemu 7.2 emulates Hexagon up to V67.
constexpr CrossTarget Targets[] = {
    {"X86", "x86_64-linux-gnu", "-march=x86-64-v3", "x86_64-linux-gnu",
     "libstdc++-12-dev", "qemu-x86_64 -cpu max"},
    {"AArch64", "aarch64-linux-gnu", "", "aarch64-linux-gnu",
     "libstdc++-12-dev-arm64-cross", "qemu-aarch64 -cpu neoverse-n1"},
    {"ARM", "arm-linux-gnueabihf", "-mcpu=cortex-a15 -mthumb",
     "arm-linux-gnueabihf", "libstdc++-12-dev-armhf-cross",
     "qemu-arm -cpu cortex-a15"},
    {"RISCV", "riscv64-linux-gnu", "-march=rv64gcv", "riscv64-linux-gnu",
     "libstdc++-12-dev-riscv64-cross",
     "qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0"},
    {"Hexagon", "hexagon-unknown-linux-musl", "-mv67 -G0 -D__ARM_PCS_VFP",
     "arm-linux-gnueabihf", "libstdc++-12-dev-armhf-cross",
     "qemu-hexagon -cpu v67"},
    {"AMDGPU", "amdgcn-amd-amdhsa", "-mcpu=gfx90a -nogpulib",
     "aarch64-linux-gnu", "libstdc++-12-dev-arm64-cross", ""}};

Path CrossTarget::getIncludeDirectory() const {
  return Name == "X86" ? "/usr/include"
                       : Path("/usr") / HeaderTriple.str() / "include";
}

bool CrossTarget::hasHeaders() const {
  return sys::fs::exists(getIncludeDirectory().string() + "/c++/12/vector");
}

std::vector<std::string> CrossTarget::getClangFlags() const {
  // A configuration file beside clang may select the host's C++ library.
  std::vector<std::string> Flags = {"--no-default-config",
                                    "--target=" + Triple.str()};
  append_range(Flags, splitCommandLine(CpuFlags));
  if (const Path Include = getIncludeDirectory(); !hasLibraries())
    append_values(Flags, "-nostdlibinc", "-stdlib++-isystem",
                  Include / "c++/12", "-stdlib++-isystem",
                  Include / "c++/12" / HeaderTriple.str(), "-idirafter",
                  Include);
  return Flags;
}

ArrayRef<CrossTarget> getCrossTargets() { return Targets; }

const CrossTarget *findCrossTarget(StringRef Name) {
  const CrossTarget *It = std::ranges::find(Targets, Name, &CrossTarget::Name);
  return It == std::end(Targets) ? nullptr : It;
}

unsigned getMaxBitcodeVersion(const v1::ToolchainInfo &Toolchain) {
  unsigned MaxVersion = 99;
  for (const v1::CompilerInfo &Side : {Toolchain.base(), Toolchain.head()})
    if (unsigned Major = 0; !StringRef(Side.llvm_version())
                                 .split('.')
                                 .first.getAsInteger(10, Major))
      MaxVersion = std::min(MaxVersion, Major);
  return MaxVersion;
}

Expected<Path> findClang(unsigned MaxVersion) {
  for (unsigned Major = MaxVersion; Major >= MinClangVersion; --Major)
    if (const std::string Clang =
            "/usr/lib/llvm-" + std::to_string(Major) + "/bin/clang";
        sys::fs::can_execute(Clang))
      return Clang;
  return inputError(
      "LLVM " + Twine(MaxVersion) +
      " reads only bitcode of its own or an earlier version; "
      "install a clang that is no newer (Debian has clang-16 and clang-19)");
}

} // namespace regbench
