// Decides which units a revision affects, and compiles them.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_BUILDER_H
#define REGBENCH_WORKERS_TOOLCHAIN_BUILDER_H

#include "workers/toolchain/baseline/Baseline.h"

namespace regbench::toolchain {

/// With fewer units, precompiling headers takes longer than it saves.
constexpr size_t MinUnitsForPrecompiledHeaders = 16;

class Builder {
public:
  Builder(Workspace &Work, Baseline &Reused, std::stop_token Stop)
      : Work(Work), Reused(Reused), Reference(Reused.getTree()),
        Stop(std::move(Stop)) {}

  /// The units of \p Program in \p Linked for which the baseline's object file
  /// will not do, with those that only one of \p Side and the baseline has.
  llvm::Expected<UnitSet> findAffectedUnits(Tree &Side,
                                            const std::string &Program,
                                            const Scopes &Linked);

  /// The units of llc in \p Linked that include one of \p Headers, even if
  /// their preprocessed text is the baseline's.
  llvm::Expected<UnitSet> findReaders(Tree &Side, const Scopes &Linked,
                                      const std::set<std::string> &Headers);

  /// Whether it is plain that no unit of llc in \p Target is affected.
  llvm::Expected<bool> isTargetUnaffected(Tree &Side, const Scope &Target);

  /// \p Units, and the other units of \p Program in \p Linked that the baseline
  /// does not supply.
  llvm::Expected<UnitSet> listOverlayUnits(Tree &Side,
                                           const std::string &Program,
                                           const Scopes &Linked,
                                           const UnitSet &Units);

  /// Chooses the precompiled headers of later compilations. If \p
  /// UsesCommonHeaders, the units whose source is not one of \p EditedFiles get
  /// those of selectPrecompiledHeader.
  void configurePrecompiledHeaders(std::set<std::string> EditedFiles,
                                   bool UsesCommonHeaders);

  /// Compiles listOverlayUnits, and takes the other units from the baseline.
  llvm::Expected<LinkInputs> compile(Tree &Side, const std::string &Program,
                                     const Scopes &Linked,
                                     const UnitSet &Units);

  /// Compiles those of \p Units that \p Side has.
  llvm::Expected<FileIds> compileUnits(Tree &Side, const std::string &Program,
                                       const UnitSet &Units);

  /// Lets later compilations use the results that other workers have published
  /// for this kind of baseline.
  llvm::Error loadOfferedResults();

  /// Compiles \p Units of the baseline's own tree.
  llvm::Expected<FileIds> compileBaselineUnits(const std::string &Program,
                                               const UnitSet &Units);

  /// Compiles \p Text with llc's own flags, and gives the object's digest.
  llvm::Expected<std::string> compileText(Tree &Side, llvm::StringRef Text);
  /// An object that lets a program initialize targets that are not linked.
  llvm::Expected<std::string> compileAbsentTargets(Tree &Side);

  /// Runs TableGen for \p Requested and for the shared scope, and adds what it
  /// writes to the side's files.
  llvm::Error generate(Tree &Side, const std::string &Program,
                       const Scopes &Requested);

  /// The files that each of llc's \p Units read, once compile() has succeeded.
  std::map<std::string, std::vector<std::string>>
  listIncludes(const Tree &Side, const UnitSet &Units) const;

  /// Checks that each header that a branch edits compiles with no precompiled
  /// header, which could hide a missing #include. \p Units have been compiled.
  llvm::Error checkEditedHeaders(const Tree &Side, const UnitSet &Units);

  /// How many of llc's \p Units are not in the cache.
  llvm::Expected<size_t> countUncachedUnits(Tree &Side, const UnitSet &Units);
  /// A lower bound of that, which needs no TableGen run.
  size_t countNewUnits(const Tree &Side, const UnitSet &Units) const;

  /// Runs the compilation or TableGen run that makes \p Step, even if it is
  /// cached. It succeeds if \p Side has no such step.
  llvm::Error repeatStep(Tree &Side, const std::string &Step);

private:
  /// One for each of \p Units that \p Side has.
  std::vector<Action> createCompileActions(const Tree &Side,
                                           const std::string &Program,
                                           const UnitSet &Units) const;
  llvm::Expected<Action> createGeneratorAction(Tree &Side,
                                               const std::string &Output,
                                               const Generator &Step);
  llvm::Expected<Action> obtainTableGen(Tree &Side, const std::string &Program);
  /// Whether the baseline's TableGen \p Program will not do for \p Side.
  llvm::Expected<bool> affectsTableGen(Tree &Side, const std::string &Program);
  UnitSet findEditedUnits(const Tree &Side, const std::string &Program,
                          const Scopes &Linked) const;
  llvm::Expected<Scopes> findSuspectScopes(Tree &Side,
                                           const std::string &Program,
                                           const Scopes &Linked);
  llvm::Expected<UnitSet>
  comparePreprocessed(const Tree &Side, const std::string &Program,
                      llvm::ArrayRef<std::string> Units);

  Workspace &Work;
  Baseline &Reused;
  /// The baseline's tree.
  Tree &Reference;
  std::stop_token Stop;
  std::set<std::string> EditedFiles;
  bool UsesCommonHeaders = false;
  /// Whether the edited source files have precompiled preambles.
  bool UsesPreambles = false;
};

} // namespace regbench::toolchain

#endif
