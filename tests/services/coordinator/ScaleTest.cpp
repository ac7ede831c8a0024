// Times each call and each command on runs of three sizes, with a simulated
// worker. It prints its figures, and runs only with
// --gtest_also_run_disabled_tests.

#include "regbench/v1/fleet_service.grpc.pb.h"
#include "regbench/v1/history_service.grpc.pb.h"
#include "support/Arguments.h"
#include "support/Process.h"
#include "tests/services/coordinator/CoordinatorFixture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <thread>

namespace regbench::test {
namespace {

void print(const std::string &What, llvm::function_ref<void()> Work) {
  const auto Start = std::chrono::steady_clock::now();
  Work();
  llvm::outs() << llvm::formatv("{0,-36}{1,10:f1} ms\n", What,
                                secondsSince(Start) * 1000);
  llvm::outs().flush();
}

class Scale : public CoordinatorTest, public testing::WithParamInterface<int> {
protected:
  void measureRun() {
    Plan = planOf(GetParam(), 12);
    Passes = 150;
    Slowdown = 200000;
    print("SubmitRun", [&] { Name = submit(); });
    print("StreamResult, with the plan", [&] { complete(lease()); });
    v1::LeaseTaskResponse First;
    print("LeaseTask, once planned", [&] { First = lease(); });
    print("Heartbeat", [&] {
      v1::HeartbeatRequest Request;
      *Request.mutable_lease() = First.lease();
      call(Workers(Channel), &Workers::Heartbeat, Request).get();
    });
    print("ReleaseTask", [&] {
      v1::ReleaseTaskRequest Request;
      *Request.mutable_lease() = First.lease();
      call(Workers(Channel), &Workers::ReleaseTask, Request).get();
    });
    print("All tasks, to the report", [&] { work(Name); });
    ASSERT_EQ(report(Name).coverage().cases_run(), unsigned(GetParam()));
  }

  template <typename RequestT, typename ResponseT>
  void timeList(grpc::Status (Runs::*Method)(grpc::ClientContext *,
                                             const RequestT &, ResponseT *)) {
    RequestT Request;
    if constexpr (requires { Request.parent(); })
      Request.set_parent(Name);
    Request.set_page_size(1000);
    print(RequestT::descriptor()->name() + ", all pages", [&] {
      do
        Request.set_page_token(
            call(Runs(Channel), Method, Request).get().next_page_token());
      while (!Request.page_token().empty());
    });
  }

  template <typename StubT, typename RequestT, typename ResponseT>
  void timeCall(grpc::Status (StubT::*Method)(grpc::ClientContext *,
                                              const RequestT &, ResponseT *),
                const std::type_identity_t<RequestT> &Request = {}) {
    print(RequestT::descriptor()->name(),
          [&] { call(StubT(Channel), Method, Request).get(); });
  }

  void timeCalls() {
    timeCall(&Runs::GetRun, named<v1::GetRunRequest>(Name));
    timeCall(&Runs::GetReport, named<v1::GetReportRequest>(Name));
    timeCall(&Runs::GetSummary, named<v1::GetSummaryRequest>(Name));
    v1::ListExplanationsRequest Explanations;
    Explanations.set_parent(Name);
    timeCall(&Runs::ListExplanations, Explanations);
    timeCall(&v1::HistoryService::Stub::ListSeries);
    timeList(&Runs::ListRuns);
    timeList(&Runs::ListPasses);
    timeList(&Runs::ListCases);
    timeList(&Runs::ListDiffs);
    timeList(&Runs::ListOmissions);
    const std::string Other = submit(submissionOf('c'));
    timeCall(&Runs::CancelRun, named<v1::CancelRunRequest>(Other));
    timeCall(&Runs::RetryRun, named<v1::RetryRunRequest>(Other));
    timeCall(&v1::FleetService::Stub::GetQueue);
    timeCall(&v1::FleetService::Stub::ListWorkers);
    timeCall(&v1::HistoryService::Stub::ListHistory);
    timeCall(&v1::HistoryService::Stub::ListSteps);
    const std::string Blob(size_t(GetParam()) * 200, 'x');
    v1::RegisterSuiteRequest Register;
    Register.mutable_suite()->set_name("mine");
    print("StatBlob and UploadBlob", [&] {
      Register.mutable_suite()->set_digest(must(uploadBlob(Channel, Blob)));
    });
    print("DownloadBlob",
          [&] { must(downloadBlob(Channel, Register.suite().digest())); });
    timeCall(&Runs::RegisterSuite, Register);
  }

  /// They make the remaining calls: WatchRun, ExplainPass, ReproduceCase,
  /// StartReduction and GetReduction.
  void timeCommands() {
    const TemporaryFolder Folder;
    const auto Time = [&](llvm::StringRef Line) {
      Command Regbench{{installRoot() / "bin/regbench"},
                       Folder.path(),
                       {"REGBENCH_COORDINATOR=" + Server->address()}};
      llvm::append_range(Regbench.Args, splitCommandLine(Line));
      print(Line.str(), [&] { must(commandOutput(Regbench)); });
    };
    for (const char *Line :
         {"cancel 3", "retry 3", "cancel 4", "status", "queue", "history",
          "report 1 --wait", "report 1 --format markdown",
          "report 1 --format json", "report 1 --format html", "diff 1 t8.ll",
          "diff 1 --list", "diff 1 --all", "skipped 1"})
      Time(Line);
    for (const char *Line :
         {"explain 1", "reproduce 1 t8.ll:1", "reduce 1 t8.ll:1 -o reduced"}) {
      const std::jthread Worker([&] { complete(lease()); });
      Time(Line);
    }
  }

  std::string Name;
};

TEST_P(Scale, DISABLED_TimesEverything) {
  measureRun();
  timeCalls();
  timeCommands();
  llvm::outs() << "Peak memory " << peakMebibytes() << " MiB\n";
  llvm::outs().flush();
}

INSTANTIATE_TEST_SUITE_P(Cases, Scale, testing::Values(100, 45000, 450000),
                         testing::PrintToStringParamName());

} // namespace
} // namespace regbench::test
