// A full-size run with 500 simulated workers. It prints its figures, and runs
// only with --gtest_also_run_disabled_tests.

#include "regbench/v1/history_service.grpc.pb.h"
#include "support/Targets.h"
#include "tests/services/coordinator/CoordinatorFixture.h"

#include <mutex>
#include <thread>

namespace regbench::test {
namespace {

using Load = CoordinatorTest;
using Clock = std::chrono::steady_clock;

TEST_F(Load, DISABLED_StoresAFullRun) {
  Plan = planOf(45000, 12);
  Passes = 150;
  v1::Submission Submission = submissionOf();
  Submission.set_layouts(1);
  const std::string Name = submit(Submission);
  complete(lease());
  complete(lease());
  const auto Start = Clock::now();
  const auto Work = [&] {
    for (auto Leased = lease(0ms); Leased.has_task(); Leased = lease(0ms))
      complete(Leased);
  };
  std::jthread Second(Work);
  Work();
  Second.join();
  const double Storing = secondsSince(Start);
  ASSERT_EQ(work(Name).state(), v1::RUN_STATE_SUCCEEDED);
  const double Analysing = secondsSince(Start) - Storing;
  EXPECT_EQ(report(Name).coverage().cases_run(), 45000U);

  std::cout << 45000 / Storing << " case results a second, report after "
            << Analysing << " s more, peak " << peakMebibytes()
            << " MiB, stored "
            << sql("SELECT pg_size_pretty(sum(pg_total_relation_size(relid))) "
                   "FROM pg_stat_user_tables")
            << "\n";
}

TEST_F(Load, DISABLED_LeasesToAFleet) {
  constexpr int Fleet = 500, TasksEach = 4;
  constexpr auto TaskTime = 2500ms;
  Plan = planOf(Fleet * TasksEach + 1, 1250);
  submit();
  complete(lease());
  complete(lease());
  std::vector<double> Times(size_t(Fleet) * TasksEach);
  {
    std::vector<std::jthread> Threads;
    for (int Worker = 0; Worker < Fleet; ++Worker)
      Threads.emplace_back([&, Worker] {
        std::this_thread::sleep_for(TaskTime * Worker / Fleet);
        for (int Task = 0; Task < TasksEach; ++Task) {
          const auto Start = Clock::now();
          const auto Leased = lease();
          Times[Worker * TasksEach + Task] = secondsSince(Start) * 1000;
          std::this_thread::sleep_for(TaskTime);
          EXPECT_TRUE(send(Leased.lease(), resultOf(Leased.task())).ok());
        }
      });
  }
  std::ranges::sort(Times);
  std::cout << "lease p50 " << Times[Times.size() / 2] << " ms, p99 "
            << Times[Times.size() * 99 / 100] << " ms\n";
}

TEST_F(Load, DISABLED_AnswersFromTenThousandRuns) {
  Plan = planOf(600);
  for (auto [Index, Case] :
       llvm::enumerate(*Plan.mutable_case_list()->mutable_cases()))
    Case.set_target(defaultTargets()[Index % 6].str());
  Passes = 150;
  work(submit());
  // Copies of that run, each measuring one more commit of main.
  sql(R"(
    INSERT INTO runs (submitter, series, submission, repository, base_commit,
                      head_commit, head_label, stage, end_time, is_pushed)
    SELECT '', '', submission, '', '', '', '', stage, end_time, is_pushed
    FROM runs, generate_series(2, 10000);
    INSERT INTO reports SELECT n, partial, environment, recipe, report,
                               answer, verdicts
    FROM reports, generate_series(2, 10000) n;
    INSERT INTO pass_costs
    SELECT n, target, pass, suite, base, head, random() - 0.5, margin_percent, verdict
    FROM generate_series(2, 10000) n,
         LATERAL (SELECT * FROM pass_costs WHERE run_id = 1 AND n > 0 OFFSET 0) one;
    INSERT INTO commits SELECT n, repeat('c', 40), repeat('subject ', 8), now()
    FROM generate_series(0, 10000) n;
    INSERT INTO spans (base, head, run_id, state)
    SELECT n - 1, n, n, 'measured' FROM generate_series(1, 10000) n)");
  sql("VACUUM ANALYZE");

  const auto Print = [](const char *What, const auto &Ask) {
    std::vector<double> Times;
    for (int I = 1; I <= 100; ++I) {
      const auto Start = Clock::now();
      Ask(I);
      Times.push_back(secondsSince(Start) * 1000);
    }
    std::ranges::sort(Times);
    std::cout << What << " p50 " << Times[49] << " ms, p95 " << Times[94]
              << " ms\n";
  };
  Print("report", [&](int I) {
    EXPECT_EQ(report("runs/" + std::to_string(I * 97)).passes_size(), 900);
  });
  using History = v1::HistoryService::Stub;
  Print("history", [&](int I) {
    v1::ListHistoryRequest Request;
    Request.set_page_size(10000);
    Request.set_target("X86");
    Request.set_pass("Pass " + std::to_string(I));
    EXPECT_EQ(call(History(Channel), &History::ListHistory, Request)
                  .get()
                  .points_size(),
              10000);
  });
}

} // namespace
} // namespace regbench::test
