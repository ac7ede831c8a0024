// Compilers that are linked from a compiled pair.

#ifndef REGBENCH_WORKERS_TOOLCHAIN_LINKEDPAIR_H
#define REGBENCH_WORKERS_TOOLCHAIN_LINKEDPAIR_H

#include "support/Error.h"
#include "workers/toolchain/PairBuild.h"
#include "workers/toolchain/link/Linker.h"

namespace regbench::toolchain {

class BuiltCompiler : public Compiler {
public:
  BuiltCompiler(const PairRequest &Request, const CompiledPair &Pair,
                const CompiledSide &Side)
      : Link(Request.Options.Folder, Request.Host), Side(Side),
        Base(Request.OnlySide ? Side.Inputs : Pair.Base.Inputs) {
    Info.set_digest(Link.digestOf(Side.Inputs, Base));
    Info.set_llvm_version(Side.Version);
    Info.set_assertions(Side.AssertionUnitCount > 0);
  }

  const v1::CompilerInfo &info() const override { return Info; }

  llvm::Expected<Path> llc(unsigned Layout) override { return llc(Layout, {}); }

  llvm::Expected<Path> llc(unsigned Layout, const std::stop_token &Stop) const {
    return Link.linkPinned(Side.Inputs, Base, Info.digest(), Layout, Stop);
  }

  llvm::Expected<std::optional<Path>> companion() override {
    if (Side.Companion.empty())
      return inputError(Side.CompanionError);
    LinkInputs Inputs = Side.Inputs;
    for (FileIds *Objects : {&Inputs.Objects, &Inputs.BaselineObjects})
      std::erase_if(*Objects, [](const auto &Object) {
        return Object.first.starts_with("tools/llc/");
      });
    Inputs.Objects["Companion.o"] = Side.Companion;
    return Link.linkTool(Inputs, {});
  }

private:
  Linker Link;
  CompiledSide Side;
  LinkInputs Base;
  v1::CompilerInfo Info;
};

/// Takes the pair that \p Published names, or else compiles it and sets that.
llvm::Expected<CompiledPair> obtainPair(const PairRequest &Request,
                                        std::string &Published,
                                        const BuildProgress &Progress,
                                        const std::stop_token &Stop);

/// Links now, so that a branch that does not link fails its build.
llvm::Expected<CompilerPair> linkBoth(const PairRequest &Request,
                                      const CompiledPair &Pair,
                                      const std::stop_token &Stop);

} // namespace regbench::toolchain

#endif
