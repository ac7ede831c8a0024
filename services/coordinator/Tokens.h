// Access tokens. The database holds only their digests.

#ifndef REGBENCH_SERVICES_COORDINATOR_TOKENS_H
#define REGBENCH_SERVICES_COORDINATOR_TOKENS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace regbench {

inline namespace store {
class Session;
} // namespace store

enum class Role { Read, Submit, Worker, Admin };

llvm::StringRef roleName(Role Which);
llvm::Expected<Role> parseRole(llvm::StringRef Name);

struct TokenHolder {
  std::string Name;
  Role Granted;
};

/// Gives the secret, which cannot be seen again. \p Db is a Database.
llvm::Expected<std::string> createToken(store::Session &Db,
                                        const TokenHolder &Holder);

/// Also ends the holder's calls that are waiting.
llvm::Error revokeToken(store::Session &Db, llvm::StringRef Name);

llvm::Expected<std::vector<TokenHolder>> listTokens(store::Session &Db);

/// UNAUTHENTICATED if \p Secret is not that of a token in use.
llvm::Expected<TokenHolder> authenticate(store::Session &Db,
                                         llvm::StringRef Secret);

} // namespace regbench

#endif
