#include "services/coordinator/Tokens.h"

#include "services/coordinator/ApiError.h"
#include "services/coordinator/store/Tokens.h"
#include "support/Bytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/RandomNumberGenerator.h"

using namespace llvm;

namespace regbench {

static constexpr StringLiteral RoleNames[] = {"read", "submit", "worker",
                                              "admin"};

StringRef roleName(Role Which) { return RoleNames[size_t(Which)]; }

Expected<Role> parseRole(StringRef Name) {
  const auto *Found = find(RoleNames, Name.lower());
  if (Found == std::end(RoleNames))
    return inputError("there is no role '" + Name +
                      "'; choose read, submit, worker or admin");
  return Role(Found - RoleNames);
}

static Expected<TokenHolder> toHolder(const TokenRecord &Token) {
  ASSIGN_OR_RETURN(const Role Granted, parseRole(Token.RoleName));
  return TokenHolder{Token.Name, Granted};
}

Expected<std::string> createToken(Session &Db, const TokenHolder &Holder) {
  if (Holder.Name.empty() || Holder.Name.size() > 100 ||
      any_of(Holder.Name, [](unsigned char C) { return C < ' '; }))
    return inputError("a token's name is one line of 1 to 100 bytes");
  uint8_t Random[32];
  if (const std::error_code Code = getRandomBytes(Random, sizeof(Random)))
    return systemError("get random bytes", Code);
  std::string Secret = "regbench_" + toHex(Random, /*LowerCase=*/true);
  ASSIGN_OR_RETURN(const bool Added,
                   insertToken(Db, digestOf(Secret),
                               {Holder.Name, roleName(Holder.Granted).str()}));
  if (!Added)
    return inputError("a token named '" + Holder.Name +
                      "' is in use; revoke it, or choose another name");
  return Secret;
}

Error revokeToken(Session &Db, StringRef Name) {
  ASSIGN_OR_RETURN(const bool Revoked, markTokenRevoked(Db, Name));
  if (!Revoked)
    return inputError("no token named '" + Name +
                      "' is in use; list the tokens to find its name");
  return Error::success();
}

Expected<std::vector<TokenHolder>> listTokens(Session &Db) {
  ASSIGN_OR_RETURN(const auto Tokens, selectTokens(Db));
  std::vector<TokenHolder> Holders;
  for (const TokenRecord &Token : Tokens) {
    ASSIGN_OR_RETURN(Holders.emplace_back(), toHolder(Token));
  }
  return Holders;
}

Expected<TokenHolder> authenticate(Session &Db, StringRef Secret) {
  ASSIGN_OR_RETURN(const auto Token, findToken(Db, digestOf(Secret)));
  if (!Token)
    return apiError(grpc::UNAUTHENTICATED,
                    "the token is missing, unknown or revoked; get one from "
                    "the coordinator's administrator");
  return toHolder(*Token);
}

} // namespace regbench
