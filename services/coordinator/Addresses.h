// Where a coordinator may listen.

#ifndef REGBENCH_SERVICES_COORDINATOR_ADDRESSES_H
#define REGBENCH_SERVICES_COORDINATOR_ADDRESSES_H

#include "llvm/Support/Error.h"

namespace regbench {

bool isLoopback(llvm::StringRef Host);

/// Whether \p Host stands for every interface.
bool isWildcard(llvm::StringRef Host);

/// Without TLS, only loopback and Unix sockets will do.
llvm::Error checkListening(llvm::StringRef Address, bool HasTls);

} // namespace regbench

#endif
