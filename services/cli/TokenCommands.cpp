// The commands for access tokens.

#include "services/cli/Commands.h"
#include "services/cli/Console.h"
#include "services/coordinator/Tokens.h"
#include "services/coordinator/store/Database.h"
#include "services/render/Terminal.h"
#include "support/Error.h"

using namespace llvm;

namespace regbench::cli {

Error addToken(const std::string &Url, const std::string &Name,
               const std::string &Role) {
  ASSIGN_OR_RETURN(const auto Granted, parseRole(Role));
  ASSIGN_OR_RETURN(const auto Db, Database::open(Url));
  ASSIGN_OR_RETURN(const std::string Secret, createToken(*Db, {Name, Granted}));
  return writeOutput(Secret + "\n");
}

Error dropToken(const std::string &Url, const std::string &Name) {
  ASSIGN_OR_RETURN(const auto Db, Database::open(Url));
  return revokeToken(*Db, Name);
}

Error showTokens(const std::string &Url) {
  ASSIGN_OR_RETURN(const auto Db, Database::open(Url));
  ASSIGN_OR_RETURN(const auto Holders, listTokens(*Db));
  std::vector<Row> Rows;
  for (const TokenHolder &Holder : Holders)
    Rows.push_back({{Holder.Name, roleName(Holder.Granted).str()}});
  TerminalWriter Out(outputHasColor());
  Out.table({{"name"}, {"role"}}, Rows);
  return writeOutput(Out.text());
}

} // namespace regbench::cli
