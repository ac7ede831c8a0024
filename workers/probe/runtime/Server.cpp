// The runtime's entry. It takes the place of the compiler's main, once the
// static initializers have run, and serves cases until the worker hangs up.

#include "workers/probe/runtime/Case.h"
#include "workers/probe/runtime/Hooks.h"
#include "workers/probe/runtime/Memory.h"
#include "workers/probe/runtime/Trace.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace regbench::probe {
namespace {

Main *CompilerMain;

int serve(int, char **, char **) {
  findHooks();
  constexpr unsigned long QueryPersonality = 0xffffffff;
  const int Personality = ::personality(QueryPersonality);
  exchange().HasFixedAddresses =
      Personality != -1 && (Personality & ADDR_NO_RANDOMIZE);
  // A crash is a result, and a core dump would only slow it down.
  ::prctl(PR_SET_DUMPABLE, 0);
  for (char Token = 0;
       ::write(SocketFD, &Token, 1) == 1 && ::read(SocketFD, &Token, 1) == 1;)
    runCase(*CompilerMain);
  ::_exit(0);
}

} // namespace

__attribute__((visibility("default"))) int
startMain(Main *Compiler, int Count, char **Args, void *Init, void *Fini,
          void *LoaderFini, void *StackEnd) asm("__libc_start_main");

int startMain(Main *Compiler, int Count, char **Args, void *Init, void *Fini,
              void *LoaderFini, void *StackEnd) {
  if (::mmap(&exchange(), sizeof(Exchange), PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_FIXED_NOREPLACE, ExchangeFD, 0) == MAP_FAILED)
    ::_exit(1);
  CompilerMain = Compiler;
  if (exchange().In.OnlyInitializers) {
    CompilerMain = runInitializers;
    // If it is given this function, glibc leaves the initializers to it.
    Init = reinterpret_cast<void *>(+[] {});
  }
  const auto Real = reinterpret_cast<decltype(&startMain)>(
      ::dlsym(RTLD_NEXT, "__libc_start_main"));
  return Real(serve, Count, Args, Init, Fini, LoaderFini, StackEnd);
}

} // namespace regbench::probe
