// Stored access tokens, by the digests of their secrets.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_TOKENS_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_TOKENS_H

#include "services/coordinator/store/Database.h"

namespace regbench {

struct TokenRecord {
  std::string Name;
  std::string RoleName;
};

/// False if a token with that name is in use.
llvm::Expected<bool> insertToken(Session &Db, llvm::StringRef Digest,
                                 const TokenRecord &Token);
/// False if no token with \p Name is in use.
llvm::Expected<bool> markTokenRevoked(Session &Db, llvm::StringRef Name);

/// These leave out revoked tokens.
llvm::Expected<std::optional<TokenRecord>> findToken(Session &Db,
                                                     llvm::StringRef Digest);
llvm::Expected<std::vector<TokenRecord>> selectTokens(Session &Db);

} // namespace regbench

#endif
