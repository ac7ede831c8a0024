// The API's edges: bad requests, paging, blobs, access and metrics.

#include "services/coordinator/Tokens.h"
#include "services/coordinator/store/Database.h"
#include "support/Process.h"
#include "tests/services/coordinator/CoordinatorFixture.h"

#include <google/protobuf/descriptor.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/rpc_method.h>

#include <future>
#include <random>

namespace regbench::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Api = CoordinatorTest;

std::string noise(size_t Size) {
  std::mt19937 Random(1);
  std::string Text(Size, '\0');
  std::ranges::generate(Text, [&] { return char('0' + Random() % 64); });
  return Text;
}

TEST_F(Api, RefusesBadSubmissions) {
  const std::pair<const char *, std::function<void(v1::Submission &)>> Cases[] =
      {{"nothing to compare", [](auto &S) { S.clear_source(); }},
       {"full commit id",
        [](auto &S) {
          S.mutable_source()->mutable_head()->set_commit("main");
        }},
       {"absolute path",
        [](auto &S) { S.mutable_source()->set_repository("--help"); }},
       {"absolute path",
        [](auto &S) { S.mutable_source()->set_repository("ext::true"); }},
       {"absolute paths",
        [](auto &S) { S.mutable_prebuilt()->set_base_llc("llc"); }},
       {"upload it",
        [](auto &S) {
          S.mutable_source()->mutable_head()->set_patch_digest(digestOf("x"));
        }},
       {"Z80", [](auto &S) { S.add_targets("Z80"); }},
       {"no suite", [](auto &S) { S.add_suites()->set_name("programs"); }},
       {"not a glob", [](auto &S) { S.add_filters("[a"); }},
       {"control character", [](auto &S) { S.add_head_args("-a\n-b"); }},
       {"at most 64", [](auto &S) { S.set_layouts(65); }}};
  for (const auto &[Message, Spoil] : Cases) {
    v1::Submission Submission = submissionOf();
    Spoil(Submission);
    EXPECT_THAT(errorOf(toError(trySubmit(Submission).Status)),
                HasSubstr(Message));
  }
  EXPECT_EQ(sql("SELECT count(*) FROM runs"), "0");
  EXPECT_EQ(
      call(Runs(Channel), &Runs::GetRun, named<v1::GetRunRequest>("runs/9"))
          .code(),
      grpc::NOT_FOUND);
  EXPECT_EQ(call(Runs(Channel), &Runs::GetReport,
                 named<v1::GetReportRequest>(submit()))
                .code(),
            grpc::FAILED_PRECONDITION);
}

TEST_F(Api, NormalizesSubmissionsAndHonoursRequestIds) {
  Options.Remotes = {"git@example.org:llvm.git"};
  restart();
  v1::RegisterSuiteRequest Register;
  Register.mutable_suite()->set_name("programs");
  Register.mutable_suite()->set_digest(must(uploadBlob(Channel, "suite")));
  call(Runs(Channel), &Runs::RegisterSuite, Register).get();

  v1::Submission Submission = submissionOf('B');
  Submission.mutable_source()->set_repository("git@example.org:llvm.git");
  Submission.set_no_skip(true);
  Submission.add_targets("arm");
  Submission.add_targets("ARM");
  const v1::Run Run = trySubmit(Submission, "once").get().run();
  EXPECT_THAT(Run.submission().targets(), ElementsAre("ARM"));
  ASSERT_EQ(Run.submission().suites_size(), 4);
  EXPECT_EQ(Run.submission().suites(1).digest(), digestOf("suite"));
  EXPECT_EQ(trySubmit(Submission, "once").get().run().name(), Run.name());
  EXPECT_EQ(trySubmit(submissionOf(), "once").code(), grpc::INVALID_ARGUMENT);

  const std::string Newer = submit(Submission);
  v1::ListRunsRequest List;
  List.set_page_size(1);
  for (const std::string &Name : {Newer, Run.name()}) {
    const auto Page = call(Runs(Channel), &Runs::ListRuns, List).get();
    ASSERT_EQ(Page.runs_size(), 1);
    EXPECT_EQ(Page.runs(0).name(), Name);
    List.set_page_token(Page.next_page_token());
  }
  EXPECT_EQ(List.page_token(), "");
}

TEST_F(Api, PagesAndFiltersDiffsAndOmissions) {
  DiffText = noise(1200000);
  v1::ListDiffsRequest Request;
  Request.set_parent(work(submit()).name());
  const auto ListAll = [&](v1::ListDiffsRequest Next) {
    std::string Files;
    do {
      const auto Page = call(Runs(Channel), &Runs::ListDiffs, Next).get();
      for (const v1::Diff &Diff : Page.diffs()) {
        EXPECT_TRUE(Diff.text() == (Next.omit_texts() ? "" : DiffText));
        Files += Diff.file() + " ";
      }
      Next.set_page_token(Page.next_page_token());
      Files += "|";
    } while (!Next.page_token().empty());
    return Files;
  };
  EXPECT_EQ(ListAll(Request), "t12.ll t4.ll |t0.ll t16.ll |t8.ll |");
  Request.set_omit_texts(true);
  Request.set_page_size(3);
  EXPECT_EQ(ListAll(Request), "t12.ll t4.ll t0.ll |t16.ll t8.ll |");
  const auto First = call(Runs(Channel), &Runs::ListDiffs, Request).get();
  EXPECT_EQ(First.total_size(), 5);
  for (const auto &[Glob, Files] : {std::pair("t1?.*", "t12.ll t16.ll |"),
                                    {"t{4,8}.ll:1", "t4.ll t8.ll |"},
                                    {"t[!0-4].ll", "t8.ll |"},
                                    {"t4(ll", "|"}}) {
    Request.set_path(Glob);
    EXPECT_EQ(ListAll(Request), Files);
  }
  Request.clear_path();
  Request.add_kinds(v1::DIFF_KIND_CRASH);
  Request.add_targets("arm");
  EXPECT_EQ(ListAll(Request), "t12.ll t4.ll |");
  Request.set_page_token(First.next_page_token());
  EXPECT_EQ(call(Runs(Channel), &Runs::ListDiffs, Request).code(),
            grpc::INVALID_ARGUMENT);

  v1::ListOmissionsRequest Omitted;
  Omitted.set_parent(Request.parent());
  const auto Page = call(Runs(Channel), &Runs::ListOmissions, Omitted).get();
  ASSERT_EQ(Page.omissions_size(), 1);
  EXPECT_EQ(Page.omissions(0).case_name(), Plan.case_list().skipped(0).name());
  EXPECT_EQ(Page.omissions(0).reason(), "NULL");
}

TEST_F(Api, KeepsBlobsOfAnySize) {
  for (const size_t Size : {0, 1, 1 << 20, 2500000}) {
    const std::string Bytes = noise(Size);
    const std::string Digest = must(uploadBlob(Channel, Bytes));
    EXPECT_TRUE(must(downloadBlob(Channel, Digest)) == Bytes);
  }
  EXPECT_THAT(errorOf(downloadBlob(Channel, digestOf("?"))),
              HasSubstr("not stored"));
}

TEST_F(Api, ExplainsAndReproducesAheadOfOtherWork) {
  auto Explain = named<v1::ExplainPassRequest>(work(submit()).name());
  Explain.set_pass("Pass 0");
  EXPECT_EQ(call(Runs(Channel), &Runs::ExplainPass, Explain).code(),
            grpc::NOT_FOUND);

  auto Reproduce = named<v1::ReproduceCaseRequest>(Explain.name());
  Reproduce.set_case_name("t2.ll:1");
  auto Worker = std::async([&] { complete(lease()); });
  const auto Blob = call(Runs(Channel), &Runs::ReproduceCase, Reproduce).get();
  v1::FileSet Files;
  must(unpack(must(downloadBlob(Channel, Blob.digest())), Files));
  EXPECT_EQ(Files.files(0).path(), "t2.ll");

  submit(submissionOf('c'));
  Explain.set_case_name("t2.ll:1");
  auto Answer = std::async(
      [&] { return call(Runs(Channel), &Runs::ExplainPass, Explain); });
  for (int Try = 0;
       Try < 100 &&
       sql("SELECT count(*) FROM tasks WHERE kind = 'explain'") == "0";
       ++Try)
    std::this_thread::sleep_for(20ms);
  complete(lease());
  EXPECT_EQ(Answer.get().get().explanation().pass(), "Pass 0");
}

TEST_F(Api, ListensOnlyWhereItIsSafe) {
  CoordinatorOptions Other = Options;
  Other.Listen = "0.0.0.0:0";
  EXPECT_THAT(errorOf(Coordinator::start(Other)), HasSubstr("needs TLS"));
  Other.Listen = Server->address();
  EXPECT_THAT(errorOf(Coordinator::start(Other)), HasSubstr("free address"));

  const TemporaryFolder Folder;
  Options.Listen = "unix:" + (Folder / "socket").string();
  Options.Metrics = "127.0.0.1:0";
  restart();
  work(submit());
  const std::string Page =
      must(commandOutput({.Args = {"curl", "-sS", "--noproxy", "*",
                                   Server->metricsAddress() + "/metrics"}}));
  EXPECT_THAT(
      Page,
      HasSubstr(
          "regbench_rpc_requests_total{code=\"OK\",method=\"SubmitRun\"} 1\n"));
  EXPECT_THAT(Page, HasSubstr("regbench_database_up 1\n"));

  sql("INSERT INTO migrations VALUES (999)");
  EXPECT_THAT(errorOf(Coordinator::start(Options)),
              HasSubstr("newer regbench"));
}

TEST_F(Api, EachMethodRefusesAMissingOrWrongRole) {
  const TemporaryFolder Folder;
  Options.Remotes = {"/llvm"};
  Options.TlsKey = Folder / "key";
  Options.TlsCertificate = Folder / "certificate";
  must(commandOutput(
      {.Args = {"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test",
                "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                Options.TlsKey, "-out", Options.TlsCertificate}}));
  restart();
  const auto Db = must(Database::open(Options.Database));
  const auto SignIn = [&](const std::string &Name, Role Granted) {
    const std::string Secret = must(createToken(*Db, {Name, Granted}));
    EXPECT_THAT(sql("TABLE tokens"), testing::Not(HasSubstr(Secret)));
    Channel = must(
        connect({Server->address(), Secret + "\r\n", Options.TlsCertificate}));
  };
  // The methods that answer an empty request with anything but \p Refusal.
  const auto Admitted = [&](grpc::StatusCode Refusal) {
    std::string Names;
    for (const char *Name : {"RunService", "WorkerService", "BlobService",
                             "HistoryService", "FleetService"}) {
      const auto *Service =
          google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
              std::string("regbench.v1.") + Name);
      for (int I = 0; I < Service->method_count(); ++I) {
        const std::string &Method = Service->method(I)->name();
        const std::string Route = "/" + Service->full_name() + "/" + Method;
        grpc::ClientContext Context;
        v1::HeartbeatResponse Empty, Ignored;
        if (grpc::internal::BlockingUnaryCall(
                Channel.get(),
                {Route.c_str(), grpc::internal::RpcMethod::NORMAL_RPC},
                &Context, Empty, &Ignored)
                .error_code() != Refusal)
          Names += Method + " ";
      }
    }
    return Names;
  };

  Channel = must(connect({Server->address(), "", Options.TlsCertificate}));
  EXPECT_EQ(Admitted(grpc::UNAUTHENTICATED), "");
  SignIn("reader", Role::Read);
  EXPECT_EQ(Admitted(grpc::PERMISSION_DENIED),
            "GetRun ListRuns WatchRun GetReport GetSummary ListPasses "
            "ListCases ListDiffs "
            "ListOmissions ListExplanations GetReduction StatBlob DownloadBlob "
            "ListHistory ListSteps "
            "ListSeries ListWorkers GetQueue ");
  SignIn("worker", Role::Worker);
  EXPECT_EQ(Admitted(grpc::PERMISSION_DENIED),
            "LeaseTask Heartbeat StreamResult ReleaseTask StatBlob UploadBlob "
            "DownloadBlob ListWorkers GetQueue ");
  SignIn("first", Role::Submit);
  EXPECT_EQ(
      Admitted(grpc::PERMISSION_DENIED),
      "SubmitRun GetRun ListRuns WatchRun CancelRun RetryRun GetReport "
      "GetSummary ListPasses ListCases ListDiffs ListOmissions ExplainPass "
      "ReproduceCase ListExplanations StartReduction GetReduction StatBlob "
      "UploadBlob DownloadBlob ListHistory "
      "ListSteps ListSeries ListWorkers GetQueue ");
  v1::Submission Other = submissionOf();
  Other.mutable_source()->set_repository("/etc");
  EXPECT_EQ(trySubmit(Other).code(), grpc::PERMISSION_DENIED);
  Other = submissionOf();
  Other.mutable_prebuilt()->set_base_llc("/llc");
  Other.mutable_prebuilt()->set_head_llc("/llc");
  EXPECT_EQ(trySubmit(Other).code(), grpc::PERMISSION_DENIED);
  const auto Cancel = named<v1::CancelRunRequest>(submit());
  must(revokeToken(*Db, "first"));
  EXPECT_EQ(Admitted(grpc::UNAUTHENTICATED), "");
  SignIn("second", Role::Submit);
  EXPECT_EQ(call(Runs(Channel), &Runs::CancelRun, Cancel).code(),
            grpc::PERMISSION_DENIED);
  SignIn("administrator", Role::Admin);
  EXPECT_EQ(
      call(Runs(Channel), &Runs::CancelRun, Cancel).get().run().submitter(),
      "first");
  EXPECT_EQ(must(listTokens(*Db)).size(), 4U);
}

} // namespace
} // namespace regbench::test
