#include "workers/toolchain/LinkedPair.h"

using namespace llvm;

namespace regbench::toolchain {

Expected<CompiledPair> obtainPair(const PairRequest &Request,
                                  std::string &Published,
                                  const BuildProgress &Progress,
                                  const std::stop_token &Stop) {
  if (!Published.empty()) {
    Expected<CompiledPair> Fetched = fetchPublished(Published, Request.Options);
    // An InputError means that the coordinator no longer has it.
    if (!Fetched.errorIsA<InputError>())
      return Fetched;
    consumeError(Fetched.takeError());
  }
  ASSIGN_OR_RETURN(CompiledPair Pair, compilePair(Request, Progress, Stop));
  ASSIGN_OR_RETURN(Published, publish(Pair, Request.Options));
  return Pair;
}

Expected<CompilerPair> linkBoth(const PairRequest &Request,
                                const CompiledPair &Pair,
                                const std::stop_token &Stop) {
  const auto Base = std::make_shared<BuiltCompiler>(Request, Pair, Pair.Base);
  const auto Head = std::make_shared<BuiltCompiler>(Request, Pair, Pair.Head);
  for (const auto &Side : {Base, Head})
    RETURN_IF_ERROR(Side->llc(0, Stop).takeError());
  return CompilerPair{Base, Head};
}

} // namespace regbench::toolchain
