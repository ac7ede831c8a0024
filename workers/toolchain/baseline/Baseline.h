// The objects that a build reuses. Every build is an overlay on a baseline.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BASELINE_H
#define REGBENCH_WORKERS_TOOLCHAIN_BASELINE_BASELINE_H

#include "workers/toolchain/link/Linker.h"
#include "workers/toolchain/plan/Plan.h"

namespace regbench::toolchain {

class Builder;

/// A source tree, its objects, and the flags that made them. It is used by one
/// thread, while its workspace is open.
class Baseline {
public:
  virtual ~Baseline() = default;

  const v1::BaselineInfo &getInfo() const { return Info; }
  /// The tree that the objects were compiled from.
  Tree &getTree() { return Source; }
  /// Configures the baseline's own tree, and fills in what follows from it.
  llvm::Error open();
  /// Configures \p Side as the baseline is configured.
  llvm::Error configureSide(Tree &Side) const {
    return configure(Work, Side, CMakeCommand);
  }

  /// Those of \p Units, which are units of \p Program, that addObjects can add.
  virtual llvm::Expected<UnitSet> findObjects(Builder &Build,
                                              const std::string &Program,
                                              const UnitSet &Units) = 0;
  /// Adds the objects of \p Units, a result of findObjects, to \p Inputs.
  virtual llvm::Error addObjects(Builder &Build, const std::string &Program,
                                 const UnitSet &Units, LinkInputs &Inputs) = 0;
  /// Those of \p Units that addObjects would have to compile.
  virtual UnitSet findUnbuiltUnits(const UnitSet &) const { return {}; }

  /// The units of \p Program in \p Within that read a file that is not the same
  /// in \p Side. Both trees need their generated files for that scope.
  virtual llvm::Expected<std::vector<std::string>>
  findReaders(const Snapshot &Side, const std::string &Program,
              const Scope &Within);

  /// What the baseline's TableGen would write for \p Output on \p Side, if that
  /// is known without running it. Otherwise nothing.
  virtual llvm::Expected<FileIds>
  findGeneratedFiles(const Tree &, const std::string & /*Output*/) {
    return FileIds();
  }
  /// A TableGen that is already linked.
  virtual std::optional<Path> findTableGen() const { return std::nullopt; }

protected:
  Baseline(Workspace &Work, v1::BaselineKind Kind, Snapshot Files,
           std::vector<std::string> CMakeCommand)
      : Work(Work), Source{std::move(Files)},
        CMakeCommand(std::move(CMakeCommand)) {
    Info.set_kind(Kind);
  }

  Workspace &Work;
  Tree Source;
  const std::vector<std::string> CMakeCommand;
  v1::BaselineInfo Info;
};

} // namespace regbench::toolchain

#endif
