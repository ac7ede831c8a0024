// Asks the compiler which units a change to included files reaches.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PLAN_DEPENDENCIES_H
#define REGBENCH_WORKERS_TOOLCHAIN_PLAN_DEPENDENCIES_H

#include "workers/toolchain/plan/MakeRules.h"
#include "workers/toolchain/plan/Plan.h"

namespace regbench::toolchain {

/// The units of \p Program in \p Within that read, in the release, a file that
/// is not the same in \p Side. Both need their generated files for that scope.
llvm::Expected<std::vector<std::string>>
unitsReadingChanges(Workspace &Work, const Snapshot &Release,
                    const Snapshot &Side, const ProgramPlan &Program,
                    const Scope &Within);

/// The make rule of each of \p Commands, compiler invocations by the paths of
/// their outputs, on the workspace's checkout. One that fails has no rule.
llvm::Expected<std::vector<MakeRule>> scanDependencies(
    const Workspace &Work,
    const std::map<std::string, std::vector<std::string>> &Commands);

/// Runs the compiler on \p Source, the unit of \p Object, with \p Flags saying
/// what to produce.
Action compilerAction(const std::string &Object, const Unit &Source,
                      llvm::ArrayRef<std::string> Flags,
                      llvm::StringRef Output);

} // namespace regbench::toolchain

#endif
