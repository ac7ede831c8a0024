#include "workers/toolchain/baseline/Baseline.h"

#include "support/Error.h"
#include "workers/toolchain/plan/Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <format>

using namespace llvm;

namespace regbench::toolchain {

/// The last of \p Args that \p Pattern matches. Empty if there is none.
static StringRef findLastFlag(ArrayRef<std::string> Args, StringRef Pattern) {
  const Regex Flag(Pattern);
  for (const StringRef Arg : reverse(Args))
    if (Flag.match(Arg))
      return Arg;
  return "";
}

Error Baseline::open() {
  RETURN_IF_ERROR(configureSide(Source));
  const auto Units = make_second_range(Source.Programs[Llc.str()].Units);
  const Unit &Main =
      *find_if(Units, [](const Unit &U) { return U.Archive.empty(); });
  Info.set_llvm_version(Source.Files.Version.getAsString());
  Info.set_assertions(findLastFlag(Main.Args, "^-[DU]NDEBUG$") != "-DNDEBUG");
  Info.set_unoptimized(
      is_contained({"", "-O0", "-Og"}, findLastFlag(Main.Args, "^-O")));

  ASSIGN_OR_RETURN(const std::string Config,
                   Work.cache().readBlob(Source.Files.getContentId(
                       "build/include/llvm/Config/llvm-config.h")));
  for (const auto &[Macro, Feature] : {std::pair("ZLIB", "zlib"),
                                       {"ZSTD", "zstd"},
                                       {"THREADS", "thread_support"}})
    if (!Config.contains(std::format("#define LLVM_ENABLE_{} 1", Macro)))
      Info.add_disabled_features(Feature);
  if (Config.contains("#define LLVM_DEFAULT_TARGET_TRIPLE \"\""))
    Info.add_disabled_features("default_triple");
  return Error::success();
}

Expected<std::vector<std::string>>
Baseline::findReaders(const Snapshot &Side, const std::string &Program,
                      const Scope &Within) {
  return unitsReadingChanges(Work, Source.Files, Side, Source.Programs[Program],
                             Within);
}

} // namespace regbench::toolchain
