#include "workers/probe/Implementations.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>

using namespace llvm;

namespace regbench {

std::unique_ptr<Probe> Probe::create(const ProbeOptions &Options) {
#ifdef __x86_64__
  return createServerProbe(Options);
#else
  return createProcessProbe(Options);
#endif
}

std::vector<std::string> environmentFor(const Invocation &What) {
  // Symbolizing a crash takes a second, and its text is not compared.
  std::vector<std::string> Entries = {"LLVM_DISABLE_SYMBOLIZATION=1"};
  append_range(Entries, What.Environment);
  return Entries;
}

std::vector<std::string> loaderEnvironment() {
  if (const char *Folders = std::getenv("LD_LIBRARY_PATH"))
    return {std::string("LD_LIBRARY_PATH=") + Folders};
  return {};
}

void setEnding(Outcome &Result, int Code, int Signal) {
  Result.Status = Signal ? Signal : Code;
  if (Signal == SIGPROF || Signal == SIGXCPU)
    Result.How = Ending::TimedOut;
  else if (Signal == SIGXFSZ ||
           (Signal == SIGABRT &&
            StringRef(Result.Stderr).contains("LLVM ERROR: out of memory")))
    Result.How = Ending::OutOfMemory;
  else
    Result.How = Signal ? Ending::Signalled : Ending::Exited;
}

} // namespace regbench
