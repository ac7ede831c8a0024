// The life of a run, with and without faults.

#include "services/coordinator/runs/Batching.h"
#include "tests/services/coordinator/CoordinatorFixture.h"

#include <rapidcheck.h>

#include <future>

namespace regbench::test {
namespace {

using testing::HasSubstr;
using RunLife = CoordinatorTest;

v1::TaskResult failureOf(const std::string &Message, bool Permanent) {
  v1::TaskResult Result;
  Result.mutable_failure()->set_message(Message);
  Result.mutable_failure()->set_permanent(Permanent);
  return Result;
}

TEST_F(RunLife, GoesFromSubmissionToAConfirmedReport) {
  Slowdown = 100000;
  const std::string Name = submit();
  EXPECT_EQ(get(Name).state(), v1::RUN_STATE_QUEUED);
  const auto Prepare = lease();
  v1::HeartbeatRequest Beat;
  *Beat.mutable_lease() = Prepare.lease();
  Beat.mutable_progress()->set_activity("building");
  call(Workers(Channel), &Workers::Heartbeat, Beat).get();
  EXPECT_EQ(get(Name).state(), v1::RUN_STATE_PREPARING);
  EXPECT_EQ(get(Name).progress().activity(), "building");
  complete(Prepare);

  const auto First = lease();
  EXPECT_TRUE(First.task().cases(0).sample());
  EXPECT_FALSE(lease(0ms, "elsewhere").has_task());
  *Beat.mutable_lease() = First.lease();
  Beat.mutable_progress()->set_activity("building opt");
  call(Workers(Channel), &Workers::Heartbeat, Beat).get();
  EXPECT_EQ(get(Name).progress().activity(), "building opt");
  EXPECT_EQ(get(Name).progress().total(), 400U);
  complete(First);
  EXPECT_THAT(get(Name).progress().activity(), HasSubstr("measuring"));
  EXPECT_EQ(get(Name).progress().done(), 20U * First.task().cases_size());
  EXPECT_EQ(get(Name).progress().total(), 400U);

  auto Working = std::async([&] { return work(Name); });
  Runs Stub(Channel);
  grpc::ClientContext Context;
  const auto Reader = Stub.WatchRun(&Context, named<v1::WatchRunRequest>(Name));
  v1::Run Last;
  for (v1::WatchRunResponse Update; Reader->Read(&Update);)
    Last = Update.run();
  EXPECT_TRUE(Reader->Finish().ok());
  ASSERT_EQ(Last.state(), v1::RUN_STATE_SUCCEEDED) << Last.error();

  const v1::Report Report = report(Name);
  EXPECT_FALSE(Report.partial());
  EXPECT_EQ(Report.total().verdict(), v1::VERDICT_SLOWER);
  EXPECT_TRUE(Report.has_native_time());
  EXPECT_EQ(Report.coverage().cases_run(), 20U);
  EXPECT_EQ(sql("SELECT head - base FROM pass_costs "
                "WHERE target = 'ARM' AND pass = 'Pass 0' AND suite = ''"),
            "1000000");
}

TEST_F(RunLife, GivesAnEarlyReportOnTheSample) {
  Plan = planOf(30, 1000);
  const std::string Name = submit();
  for (int Task = 0; Task < 4; ++Task)
    complete(lease());
  const auto Later = lease();
  for (int Try = 0; Try < 1000 && !get(Name).has_report(); ++Try)
    std::this_thread::sleep_for(10ms);
  EXPECT_TRUE(report(Name).partial());
  EXPECT_EQ(report(Name).coverage().cases_run(), 3U);
  complete(Later);
  work(Name);
  EXPECT_FALSE(report(Name).partial());
  EXPECT_EQ(report(Name).coverage().cases_run(), 30U);
}

TEST_F(RunLife, StoresAResultOnlyOnceAndOnlyUnderItsLease) {
  submit();
  const auto Stale = lease();
  const v1::TaskResult Result = resultOf(Stale.task());
  expire(Stale.lease());
  EXPECT_EQ(send(Stale.lease(), Result).error_code(),
            grpc::FAILED_PRECONDITION);
  const auto Fresh = lease();
  EXPECT_EQ(Fresh.lease().generation(), Stale.lease().generation() + 1);
  EXPECT_EQ(send(Stale.lease(), Result).error_code(),
            grpc::FAILED_PRECONDITION);
  EXPECT_EQ(sql("SELECT count(*) FROM results"), "0");
  complete(Fresh);
  complete(Fresh);
  EXPECT_EQ(sql("SELECT count(*) FROM results"), "1");
}

TEST_F(RunLife, ACaseThatKillsItsWorkersFailsAlone) {
  Options.LeaseDuration = 2s;
  restart();
  Plan = planOf(6, 1);
  const std::string Name = submit();
  while (!get(Name).has_end_time()) {
    const auto Leased = lease(50ms);
    if (std::ranges::count(Leased.task().measure().case_indexes(), 3U))
      expire(Leased.lease());
    else if (Leased.has_task())
      send(Leased.lease(), resultOf(Leased.task()));
  }
  const v1::Coverage Coverage = report(Name).coverage();
  EXPECT_EQ(Coverage.cases_run(), 5U);
  EXPECT_EQ(sql("SELECT case_name FROM omissions WHERE reason ~ 'lost'"),
            "t3.ll:1");
  EXPECT_EQ(get(submit()).state(), v1::RUN_STATE_QUEUED);
}

TEST_F(RunLife, FailsWithTheCauseAndCanBeRetried) {
  const std::string Name = submit();
  EXPECT_TRUE(send(lease().lease(), failureOf("no such commit", true)).ok());
  EXPECT_EQ(get(Name).state(), v1::RUN_STATE_FAILED);
  EXPECT_EQ(get(Name).error(), "no such commit");

  const std::string Again =
      call(Runs(Channel), &Runs::RetryRun, named<v1::RetryRunRequest>(Name))
          .get()
          .run()
          .name();
  for (int Attempt = 0; Attempt < 3; ++Attempt) {
    EXPECT_FALSE(get(Again).has_end_time());
    EXPECT_TRUE(send(lease().lease(), failureOf("disk full", false)).ok());
  }
  EXPECT_EQ(get(Again).error(), "worker worker: disk full");
  EXPECT_EQ(get(Again).error_code(), v1::ERROR_CODE_WORKER_FAILED);

  Plan = planOf(0);
  EXPECT_THAT(work(submit()).error(), HasSubstr("no cases to run"));
}

TEST_F(RunLife, RefusesMalformedResults) {
  submit();
  complete(lease());
  const std::function<void(v1::CaseResult &)> Flaws[] = {
      [](auto &Case) { Case.set_case_index(999); },
      [](auto &Case) { Case.set_rows(0, 2); },
      [](auto &Case) { Case.set_rows(0, 1); },
      [](auto &Case) { Case.clear_samples(); },
      [](auto &Case) { Case.mutable_samples(0)->add_head(1); },
      [](auto &Case) { Case.mutable_samples(0)->set_layout(5); },
      [](auto &Case) { Case.mutable_diff()->clear_kind(); }};
  std::vector<v1::LeaseTaskResponse> Leases(std::size(Flaws));
  std::ranges::generate(Leases, [&] { return lease(); });
  for (size_t I = 0; I < Leases.size(); ++I) {
    v1::TaskResult Result = resultOf(Leases[I].task());
    Flaws[I](*Result.mutable_batch()->mutable_results(0));
    EXPECT_EQ(send(Leases[I].lease(), Result).error_code(),
              grpc::INVALID_ARGUMENT)
        << I;
  }
  EXPECT_EQ(sql("SELECT count(*) FROM results"), "1");
}

TEST_F(RunLife, CancellingAndSupersedingWithdrawTasks) {
  const std::string Started =
      trySubmit(submissionOf('1'), "", "topic").get().run().name();
  const auto Leased = lease();
  const std::string Queued =
      trySubmit(submissionOf('2'), "", "topic").get().run().name();
  const std::string Newest =
      trySubmit(submissionOf('3'), "", "topic").get().run().name();
  EXPECT_EQ(get(Started).state(), v1::RUN_STATE_PREPARING);
  EXPECT_EQ(get(Queued).error(), "superseded by " + Newest);

  call(Runs(Channel), &Runs::CancelRun, named<v1::CancelRunRequest>(Started))
      .get();
  EXPECT_EQ(get(Started).state(), v1::RUN_STATE_CANCELLED);
  v1::HeartbeatRequest Beat;
  *Beat.mutable_lease() = Leased.lease();
  EXPECT_EQ(call(Workers(Channel), &Workers::Heartbeat, Beat).code(),
            grpc::FAILED_PRECONDITION);
  EXPECT_EQ(lease().task().run(), Newest);
}

TEST_F(RunLife, EqualContentIsAnsweredAtOnce) {
  v1::Submission Submission = submissionOf();
  const std::string Name = submit(Submission);
  Submission.mutable_source()->mutable_head()->set_label("other");
  EXPECT_EQ(submit(Submission), Name);
  work(Name);
  const v1::Run Second = trySubmit(Submission).get().run();
  EXPECT_EQ(Second.state(), v1::RUN_STATE_SUCCEEDED);
  EXPECT_EQ(Second.answered_by(), Name);
  EXPECT_EQ(report(Second.name()).submission().source().head().label(),
            "other");

  Submission.set_no_skip(true);
  EXPECT_EQ(work(submit(Submission)).answered_by(), "");
  Submission.set_no_skip(false);
  Submission.add_head_args("-O0");
  EXPECT_EQ(work(submit(Submission)).answered_by(), "");
}

TEST_F(RunLife, PrebuiltCompilersAreComparedByTheirPlan) {
  v1::Submission Submission;
  Submission.mutable_prebuilt()->set_base_llc("/base");
  Submission.mutable_prebuilt()->set_head_llc("/head");
  const std::string First = work(submit(Submission)).name();
  EXPECT_EQ(work(submit(Submission)).answered_by(), First);

  // A run that follows one under way does the work itself if that is cancelled.
  Plan.mutable_toolchain()->mutable_head()->set_digest("rebuilt");
  const std::string Leader = submit(Submission), Follower = submit(Submission);
  const auto Prepare = lease(), Later = lease();
  complete(Prepare);
  EXPECT_EQ(lease().task().run(), Leader);
  complete(Later);
  for (int Try = 0; Try < 1000 && get(Follower).answered_by().empty(); ++Try)
    std::this_thread::sleep_for(10ms);
  EXPECT_EQ(get(Follower).answered_by(), Leader);
  call(Runs(Channel), &Runs::CancelRun, named<v1::CancelRunRequest>(Leader))
      .get();
  EXPECT_EQ(work(Follower).answered_by(), "");
  EXPECT_EQ(report(Follower).coverage().cases_run(), 20U);
}

TEST_F(RunLife, FaultsDoNotChangeTheReport) {
  Slowdown = 20000;
  v1::Submission Submission = submissionOf();
  Submission.set_no_skip(true);
  v1::Report Undisturbed = report(work(submit(Submission)).name());

  const auto Other = must(Coordinator::start(Options));
  Options.FreeLeases = true;
  const std::string Name = submit(Submission);
  for (int Step = 0; Step < 6; ++Step) {
    complete(lease());
    const auto Held = lease(100ms);
    if (Step % 2) {
      restart();
      continue;
    }
    sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
        "WHERE datname = current_database() AND pid <> pg_backend_pid()");
    if (Held.has_task())
      complete(Held);
  }
  ASSERT_EQ(work(Name).state(), v1::RUN_STATE_SUCCEEDED) << get(Name).error();
  Undisturbed.set_run(Name);
  EXPECT_EQ(report(Name).DebugString(), Undisturbed.DebugString());
}

TEST_F(RunLife, SubmittersShareTheWorkers) {
  for (const char Head : {'1', '2', '3', '4'})
    submit(submissionOf(Head));
  sql("UPDATE runs SET submitter = 'late' WHERE id = 4");
  sql("UPDATE tasks SET submitter = 'late' WHERE run_id = 4");
  for (const char *Next : {"runs/1", "runs/4", "runs/2", "runs/3"})
    EXPECT_EQ(lease().task().run(), Next);
}

TEST(Batching, MeasuresEachCaseOnceInShortTasksOfOneTarget) {
  EXPECT_TRUE(rc::check([](const std::vector<uint16_t> &Millis) {
    v1::Plan Plan = planOf(Millis.size());
    for (size_t I = 0; I < Millis.size(); ++I)
      Plan.mutable_case_list()->mutable_cases(I)->set_estimated_millis(
          Millis[I] >> I % 16);
    std::vector<int> Times(Millis.size());
    bool SampleOver = false;
    for (const QueuedTask &Task : firstBatches(Plan, 2)) {
      RC_ASSERT(Task.Millis <= 2500 || Task.Spec.cases_size() == 1);
      RC_ASSERT(totalMillis(splitBatch(Task)) == Task.Millis);
      for (const QueuedTask &Part : splitBatch(Task))
        for (const uint32_t Index : Part.Spec.measure().case_indexes()) {
          const v1::Case &Case = Plan.case_list().cases(Index);
          RC_ASSERT(Case.target() == Task.Spec.cases(0).target());
          RC_ASSERT(!(Case.sample() && SampleOver));
          SampleOver = !Case.sample();
          ++Times[Index];
        }
    }
    RC_ASSERT(Times == std::vector<int>(Millis.size(), 1));
  }));
}

} // namespace
} // namespace regbench::test
