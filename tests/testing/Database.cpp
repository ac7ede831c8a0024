#include "tests/testing/Database.h"

#include "support/Postgres.h"
#include "tests/testing/Testing.h"

namespace regbench::test {

std::string freshDatabase() {
  static const TemporaryFolder Folder;
  static const auto Server = must(PostgresServer::start(
      Folder / "postgres", PostgresServer::Durability::Throwaway));
  static unsigned Count = 0;
  const std::string Name = "test" + std::to_string(++Count);
  runSql(Server->url(), "CREATE DATABASE " + Name);
  return Server->url(Name);
}

std::string runSql(const std::string &Database, const std::string &Statement) {
  const std::string Output = must(commandOutput(
      {.Args = {"psql", "-XAtq", "-d", Database, "-c", Statement}}));
  return llvm::StringRef(Output).rtrim('\n').str();
}

} // namespace regbench::test
