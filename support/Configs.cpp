#include "support/Configs.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench {

/// A function that GlobalISel cannot select falls back to SelectionDAG.
constexpr ProgramConfig Configs[] = {
    {"O3", "-O3", false, "-O3"},
    {"O2", "-O2", false, "-O2"},
    {"Os", "-Os", false, "-O2"},
    {"O0", "-O0", false, "-O0"},
    {"O0-g", "-O0", true, "-O0"},
    {"O2-g", "-O2", true, "-O2"},
    {"O2-gisel", "-O2", false, "-O2 -global-isel -global-isel-abort=0"}};

bool ProgramConfig::appliesTo(StringRef Target) const {
  return !LlcFlags.contains("-global-isel") || Target != "Hexagon";
}

Expected<const ProgramConfig *> findConfig(StringRef Name) {
  for (const ProgramConfig &Config : Configs)
    if (Config.Name.equals_insensitive(Name.trim()))
      return &Config;
  const auto GetName = [](const ProgramConfig &Config) -> StringRef {
    return Config.Name;
  };
  return inputError("unknown config '" + Name + "'; choose from " +
                    join(map_range(Configs, GetName), ", ") + " or all");
}

Expected<std::vector<std::string>>
canonicalizeConfigs(ArrayRef<std::string> Names) {
  std::vector<const ProgramConfig *> Selected;
  for (const StringRef Name : Names) {
    if (Name.equals_insensitive("all")) {
      append_range(Selected, make_pointer_range(Configs));
      continue;
    }
    ASSIGN_OR_RETURN(Selected.emplace_back(), findConfig(Name));
  }
  std::vector<std::string> Result;
  for (const ProgramConfig &Config : Configs)
    if (is_contained(Selected, &Config))
      Result.push_back(Config.Name.str());
  return Result;
}

} // namespace regbench
