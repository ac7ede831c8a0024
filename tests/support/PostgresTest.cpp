// The private PostgreSQL server.

#include "support/Postgres.h"

#include "tests/testing/Database.h"
#include "tests/testing/Testing.h"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace regbench;
using namespace regbench::test;
using testing::HasSubstr;

namespace {

constexpr auto Throwaway = PostgresServer::Durability::Throwaway;

TEST(Postgres, KeepsItsDataThroughEveryKindOfEnd) {
  // Only its owner can enter a temporary folder.
  const TemporaryFolder Home;
  const Path Folder = Home / std::string(150, 'x') / "it's an é, too";
  auto Server = must(PostgresServer::start(Folder, Throwaway));
  EXPECT_EQ(runSql(Server->url(), "SHOW listen_addresses"), "");
  runSql(Server->url(), "CREATE TABLE kept AS SELECT 42 AS answer");

  ::kill(Server->processId(), SIGKILL);
  Server.reset();
  Server = must(PostgresServer::start(Folder, Throwaway));
  EXPECT_EQ(runSql(Server->url(), "TABLE kept"), "42");
  Server.reset();

  const pid_t Owner = ::fork();
  if (Owner == 0) {
    if (auto Orphan = PostgresServer::start(Folder, Throwaway))
      ::raise(SIGKILL);
    ::_exit(1);
  }
  int Status = 0;
  ::waitpid(Owner, &Status, 0);
  ASSERT_TRUE(WIFSIGNALED(Status));
  // This gets the folder only if the orphaned server has ended.
  Server = must(PostgresServer::start(Folder, Throwaway));
  EXPECT_EQ(runSql(Server->url(), "TABLE kept"), "42");
  Server.reset();

  must(removeAll(Folder / "data/global/pg_control"));
  EXPECT_THAT(errorOf(PostgresServer::start(Folder, Throwaway)),
              testing::AllOf(HasSubstr("cannot start the database"),
                             testing::Not(HasSubstr("remove"))));
}

} // namespace
