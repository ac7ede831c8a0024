// Migrations, retention, and the lists that read a finished run.

#include "regbench/v1/fleet_service.grpc.pb.h"
#include "services/coordinator/runs/Submit.h"
#include "support/Process.h"
#include "tests/services/coordinator/CoordinatorFixture.h"

namespace regbench::test {
namespace {

using Upkeep = CoordinatorTest;
using testing::HasSubstr;

TEST_F(Upkeep, ADatabaseOfTheFirstSchemaOpensWhole) {
  const std::string Name = submit();
  work(Name);
  const std::string Expected = report(Name).DebugString();

  // The same rows, in the columns that the first schema has.
  const std::string Old = freshDatabase();
  const Path Store = sourceRoot() / "services/coordinator/store";
  runSql(Old, must(readFile(Store / "Migrate.sql")) +
                  must(readFile(Store / "migrations/001_runs.sql")) +
                  "INSERT INTO migrations VALUES (1)");
  for (const std::string Table :
       {"runs", "tasks", "results", "diffs", "reports", "pass_costs"}) {
    const std::string Columns =
        runSql(Old, "SELECT string_agg(column_name, ',') FROM "
                    "information_schema.columns WHERE table_name = '" +
                        Table + "'");
    const std::string Copy = "COPY " + Table + " (" + Columns + ") ";
    must(commandOutput({.Args = {"psql", "-Xd", Old, "-c", Copy + "FROM STDIN"},
                        .Input = sql(Copy + "TO STDOUT") + "\n"}));
  }
  Options.Database = Old;
  restart();
  EXPECT_EQ(report(Name).DebugString(), Expected);
  EXPECT_EQ(sql("SELECT count(*) FROM dashboard.diffs"), "5");

  sql("INSERT INTO migrations VALUES (99)");
  EXPECT_THAT(errorOf(Coordinator::start(Options)), HasSubstr("newer"));
}

TEST_F(Upkeep, OldRunsKeepOnlyTheirReports) {
  const std::string Old = work(submit(submissionOf('1'))).name();
  const std::string Shared = work(submit(submissionOf('2'))).name();
  must(uploadBlob(Channel, "old"));
  sql("UPDATE runs SET end_time = now() - interval '9 days';"
      "UPDATE blobs SET use_time = now() - interval '9 days'");
  const std::string Follower = submit(submissionOf('2'));
  Plan = planOf(3);
  work(submit(submissionOf('3')));
  // Runs with equal plans share the results of the first.
  ASSERT_EQ(get(Follower).answered_by(), Old);

  Options.KeepDays = 7;
  restart();
  ASSERT_TRUE(eventually([&] { return sql("TABLE blobs").empty(); }));
  EXPECT_FALSE(get(Follower).pruned());

  sql("UPDATE runs SET end_time = now() - interval '9 days' WHERE id <= 3");
  restart();
  ASSERT_TRUE(eventually([&] { return get(Follower).pruned(); }));
  EXPECT_EQ(report(Shared).coverage().cases_run(), 20U);
  EXPECT_EQ(
      sql("SELECT DISTINCT run_id FROM tasks UNION SELECT run_id FROM diffs"),
      "4");
  v1::ListDiffsRequest Diffs;
  Diffs.set_parent(Old);
  EXPECT_EQ(call(Runs(Channel), &Runs::ListDiffs, Diffs).code(),
            grpc::FAILED_PRECONDITION);
  EXPECT_FALSE(get(submit(submissionOf('1'))).has_end_time());
}

TEST_F(Upkeep, BranchesGoAheadOfHistory) {
  const auto Db = must(Database::open(Options.Database));
  must(submitRun(*Db, {.Submission = submissionOf('1'),
                       .Submitter = "history",
                       .Background = true}));
  const std::string Branch = submit(submissionOf('2'));
  EXPECT_EQ(lease().task().run(), Branch);

  using Fleet = v1::FleetService::Stub;
  const v1::Queue Queue =
      call(Fleet(Channel), &Fleet::GetQueue, {}).get().queue();
  EXPECT_EQ(Queue.queued_tasks(), 1U);
  EXPECT_EQ(Queue.workers(), 1U);
  EXPECT_EQ(call(Fleet(Channel), &Fleet::ListWorkers, {})
                .get()
                .workers()
                .at(0)
                .leased_tasks(),
            1U);
}

TEST_F(Upkeep, ARemoteIsKnownByAnyOfItsUrls) {
  Options.Remotes = {"https://example.invalid/llvm/llvm-project"};
  restart();
  v1::Submission Submission = submissionOf();
  Submission.mutable_source()->set_repository(
      "git@Example.invalid:llvm/llvm-project.git");
  EXPECT_EQ(get(submit(Submission)).submission().source().repository(),
            Options.Remotes[0]);
  Submission.mutable_source()->set_repository(
      "https://example.invalid/other/llvm-project");
  EXPECT_EQ(trySubmit(Submission).code(), grpc::PERMISSION_DENIED);
}

TEST_F(Upkeep, ListsPassesAndCasesPageByPage) {
  Slowdown = 100000;
  const std::string Name = work(submit()).name();

  v1::ListPassesRequest Passes;
  Passes.set_parent(Name);
  Passes.set_target("arm");
  Passes.add_verdicts(v1::VERDICT_SLOWER);
  const auto Slower =
      call(Runs(Channel), &Runs::ListPasses, Passes).get().passes();
  ASSERT_EQ(Slower.size(), 1);

  v1::ListCasesRequest Cases;
  Cases.set_parent(Name);
  Cases.set_target("arm");
  Cases.set_pass(Slower[0].name());
  Cases.set_page_size(3);
  std::multiset<std::string> Names;
  do {
    const auto Page = call(Runs(Channel), &Runs::ListCases, Cases).get();
    for (const v1::CaseCost &Case : Page.cases()) {
      Names.insert(Case.case_name());
      EXPECT_EQ(Case.head() - Case.base(), Slowdown);
    }
    Cases.set_page_token(Page.next_page_token());
  } while (!Cases.page_token().empty());
  EXPECT_EQ(Names.size(), 10U);
  EXPECT_EQ(Names.count("t0.ll:1"), 1U);
}

} // namespace
} // namespace regbench::test
