// How a revision's own CMake files say to build llc and TableGen.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_PLAN_PLAN_H
#define REGBENCH_WORKERS_TOOLCHAIN_PLAN_PLAN_H

#include "workers/toolchain/cache/Workspace.h"

#include <set>

namespace regbench::toolchain {

/// A translation unit.
struct Unit {
  std::string Source;
  /// The compiler and its flags, without the source and the outputs.
  std::vector<std::string> Args;
  /// Such as "libLLVMCore.a". Empty for the program's own units.
  std::string Archive;

  bool operator==(const Unit &) const = default;
};

/// A run of TableGen.
struct Generator {
  /// The name of the TableGen program, then its arguments without the outputs.
  std::vector<std::string> Args;

  bool operator==(const Generator &) const = default;
};

struct ProgramPlan {
  /// By the path of the object file.
  std::map<std::string, Unit> Units;
  /// By the path of the main output.
  std::map<std::string, Generator> Generators;
  std::vector<std::string> SystemLibraries;
};

/// By the name of the program.
using Plan = std::map<std::string, ProgramPlan, std::less<>>;

constexpr llvm::StringLiteral Llc = "llc";

/// A revision, and how it is built.
struct Tree {
  Snapshot Files;
  /// llc, the TableGen programs, and those that addProgram has added.
  Plan Programs;
  /// The blobs of Ninja's commands, by target.
  FileIds Commands;
  /// For each TableGen program that has been asked for, how to start it.
  std::map<std::string, Action> Tools;
  /// For each of them, the units that the revision affects.
  std::map<std::string, std::set<std::string>> AffectedToolUnits;
};

/// The CMake command for \p Targets, with the release's ABI settings.
std::vector<std::string> createCMakeCommand(const HostToolchain &Host,
                                            llvm::ArrayRef<std::string> Targets,
                                            bool Assertions);

/// Runs \p Command, a CMake command, and fills in \p Side from its output.
llvm::Error configure(Workspace &Work, Tree &Side,
                      const std::vector<std::string> &Command);

/// Adds a tool such as opt to a configured \p Side. It is an InputError if the
/// revision has no such program.
llvm::Error addProgram(const Workspace &Work, Tree &Side,
                       const std::string &Program);

/// Units, by the paths of their object files.
using UnitSet = std::set<std::string>;

/// A target's name, or empty for what all targets share.
using Scope = std::string;
using Scopes = std::set<Scope>;

/// The scope of a source file, a generated file or an object file.
Scope scopeOf(llvm::StringRef File);
Scopes listScopes(const UnitSet &Units);

/// The units of \p Program in \p Linked that a link takes.
UnitSet listUnits(const ProgramPlan &Program, const Scopes &Linked);

} // namespace regbench::toolchain

#endif
