#include "services/coordinator/store/Tokens.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File TokenSql = {
#include "services/coordinator/store/Tokens.sql.inc"
};

static TokenRecord decodeToken(Row &Fields) {
  return {Fields.get<std::string>("name"), Fields.get<std::string>("role")};
}

Expected<bool> insertToken(Session &Db, StringRef Digest,
                           const TokenRecord &Token) {
  return hasRow(Db, TokenSql["insert_token"],
                {Digest, Token.Name, Token.RoleName});
}

Expected<bool> markTokenRevoked(Session &Db, StringRef Name) {
  return hasRow(Db, TokenSql["revoke_token"], {Name});
}

Expected<std::optional<TokenRecord>> findToken(Session &Db, StringRef Digest) {
  return selectOne(Db, TokenSql["find_token"], {Digest}, decodeToken);
}

Expected<std::vector<TokenRecord>> selectTokens(Session &Db) {
  return selectAll(Db, TokenSql["list_tokens"], {}, decodeToken);
}

} // namespace regbench
