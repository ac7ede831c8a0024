#include "tests/services/coordinator/CoordinatorFixture.h"

#include <spdlog/spdlog.h>

namespace regbench::test {

v1::Submission submissionOf(char Head) {
  v1::Submission Submission;
  v1::GitSource &Source = *Submission.mutable_source();
  Source.set_repository("/llvm");
  Source.mutable_base()->set_commit(std::string(40, 'a'));
  Source.mutable_head()->set_commit(std::string(40, Head));
  return Submission;
}

v1::Plan planOf(int Cases, uint32_t Millis) {
  v1::Plan Plan;
  Plan.mutable_environment()->set_digest("here");
  Plan.mutable_environment()->set_counter(v1::COUNTER_TRANSLATED_INSTRUCTIONS);
  Plan.mutable_toolchain()->set_layout_controlled(true);
  Plan.mutable_toolchain()->mutable_base()->set_digest("base");
  Plan.mutable_toolchain()->mutable_head()->set_digest("head");
  for (int I = 0; I < Cases; ++I) {
    v1::Case &Case = *Plan.mutable_case_list()->add_cases();
    Case.set_file("t" + std::to_string(I) + ".ll");
    Case.set_name(Case.file() + ":1");
    Case.set_suite("codegen");
    Case.set_target(I % 2 ? "X86" : "ARM");
    Case.set_sample(I % 10 == 0);
    Case.set_estimated_millis(Millis);
  }
  v1::SkippedCase &Skipped = *Plan.mutable_case_list()->add_skipped();
  Skipped.set_name("odd \"\\{,}' é.ll");
  Skipped.set_reason("NULL");
  return Plan;
}

void CoordinatorTest::SetUp() {
  spdlog::set_level(spdlog::level::err);
  Options.Database = freshDatabase();
  restart();
}

void CoordinatorTest::restart() {
  Channel.reset();
  Server.reset();
  Server = must(Coordinator::start(Options));
  Channel = must(connect({Server->address()}));
}

Reply<v1::SubmitRunResponse>
CoordinatorTest::trySubmit(const v1::Submission &Submission,
                           const std::string &RequestId,
                           const std::string &Series) {
  v1::SubmitRunRequest Request;
  *Request.mutable_submission() = Submission;
  Request.set_request_id(RequestId);
  Request.set_series(Series);
  return call(Runs(Channel), &Runs::SubmitRun, Request);
}

std::string CoordinatorTest::submit(const v1::Submission &Submission) {
  return trySubmit(Submission).get().run().name();
}

v1::Run CoordinatorTest::get(const std::string &Name) {
  return call(Runs(Channel), &Runs::GetRun, named<v1::GetRunRequest>(Name))
      .get()
      .run();
}

v1::Report CoordinatorTest::report(const std::string &Name) {
  return call(Runs(Channel), &Runs::GetReport,
              named<v1::GetReportRequest>(Name))
      .get()
      .report();
}

v1::LeaseTaskResponse CoordinatorTest::lease(std::chrono::milliseconds Wait,
                                             const std::string &Environment) {
  v1::LeaseTaskRequest Request;
  Request.set_worker("worker");
  Request.add_environment_digests(Environment);
  Request.mutable_wait()->set_seconds(Wait / 1s);
  Request.mutable_wait()->set_nanos(Wait % 1s / 1ns);
  return call(Workers(Channel), &Workers::LeaseTask, Request).get();
}

grpc::Status CoordinatorTest::send(const v1::Lease &Lease,
                                   const v1::TaskResult &Result) {
  Workers Stub(Channel);
  grpc::ClientContext Context;
  v1::StreamResultResponse Response;

  v1::StreamResultRequest Piece;
  *Piece.mutable_lease() = Lease;
  return sendInPieces(*Stub.StreamResult(&Context, &Response), Piece,
                      pack(Result));
}

v1::TaskResult CoordinatorTest::resultOf(const v1::Task &Task) const {
  v1::TaskResult Result;
  if (Task.has_prepare())
    *Result.mutable_plan() = Plan;
  for (uint32_t Round = 0; Round < Task.confirm().rounds(); ++Round) {
    Result.mutable_timing()->set_cases(Task.cases_size());
    Result.mutable_timing()->add_base_seconds(1 + Round * 0.001);
    Result.mutable_timing()->add_head_seconds(1.1);
  }
  if (Task.has_explain())
    Result.mutable_explanation()->set_pass(Task.explain().pass());
  if (Task.has_reproduce())
    Result.mutable_reproduction()->add_files()->set_path(Task.cases(0).file());
  if (Task.has_reduce()) {
    v1::FileSet Files;
    Files.add_files()->set_path("reduced.ll");
    Result.mutable_reduction()->set_state(v1::REDUCTION_STATE_FINISHED);
    Result.mutable_reduction()->set_packed_files(pack(Files));
  }
  if (!Task.has_measure())
    return Result;

  v1::ResultBatch &Batch = *Result.mutable_batch();
  for (int Pass = 0; Pass < Passes; ++Pass)
    Batch.add_row_names("Pass " + std::to_string(Pass));
  for (const uint32_t Index : Task.measure().case_indexes()) {
    v1::CaseResult &Case = *Batch.add_results();
    Case.set_case_index(Index);
    for (int Pass = 0; Pass < Passes; ++Pass)
      Case.add_rows(Pass);
    for (const uint32_t Layout : Task.measure().layouts()) {
      v1::Sample &Sample = *Case.add_samples();
      Sample.set_layout(Layout);
      for (uint64_t Pass = 0; Pass < uint64_t(Passes); ++Pass) {
        const uint64_t Cost =
            1000000 + Pass * (Index + 7919) * 2654435761 % 900001;
        Sample.add_base(Cost);
        Sample.add_head(Cost + (Pass ? 0 : Slowdown));
      }
    }
    if (Index % 4 == 0) {
      Case.mutable_diff()->set_kind(Index % 8 ? v1::DIFF_KIND_CRASH
                                              : v1::DIFF_KIND_CODEGEN);
      Case.mutable_diff()->set_text(DiffText);
    }
  }
  return Result;
}

void CoordinatorTest::complete(const v1::LeaseTaskResponse &Leased) {
  must(toError(send(Leased.lease(), resultOf(Leased.task()))));
}

v1::Run CoordinatorTest::work(const std::string &Name) {
  const auto Deadline = std::chrono::steady_clock::now() + 120s;
  while (!get(Name).has_end_time() &&
         std::chrono::steady_clock::now() < Deadline)
    if (const auto Leased = lease(20ms); Leased.has_task())
      complete(Leased);
  return get(Name);
}

void CoordinatorTest::expire(const v1::Lease &Lease) {
  sql("UPDATE tasks SET expire_time = now() WHERE id = " +
      std::to_string(Lease.task_id()));
}

} // namespace regbench::test
