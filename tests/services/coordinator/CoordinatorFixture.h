// A real coordinator on a fresh database, with a simulated worker.

#ifndef REGBENCH_TESTS_SERVICES_COORDINATOR_COORDINATORFIXTURE_H
#define REGBENCH_TESTS_SERVICES_COORDINATOR_COORDINATORFIXTURE_H

#include "regbench/v1/run_service.grpc.pb.h"
#include "regbench/v1/worker_service.grpc.pb.h"
#include "services/coordinator/Coordinator.h"
#include "support/Bytes.h"
#include "support/rpc/Connection.h"
#include "tests/testing/Database.h"
#include "tests/testing/Testing.h"

#include <sys/resource.h>

namespace regbench::test {

using namespace std::chrono_literals;

/// A response, with the status that it came with.
template <typename T> struct Reply {
  grpc::Status Status;
  T Response;

  grpc::StatusCode code() const { return Status.error_code(); }
  T get() const {
    must(toError(Status));
    return Response;
  }
};

template <typename StubT, typename RequestT, typename ResponseT>
Reply<ResponseT>
call(StubT &&Stub,
     grpc::Status (std::decay_t<StubT>::*Method)(grpc::ClientContext *,
                                                 const RequestT &, ResponseT *),
     const std::type_identity_t<RequestT> &Request) {
  grpc::ClientContext Context;
  Context.set_deadline(std::chrono::system_clock::now() + 60s);
  Reply<ResponseT> Got;
  Got.Status = (Stub.*Method)(&Context, Request, &Got.Response);
  return Got;
}

template <typename T> T named(const std::string &Name) {
  T Request;
  Request.set_name(Name);
  return Request;
}

inline double secondsSince(std::chrono::steady_clock::time_point Start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

inline long peakMebibytes() {
  rusage Usage;
  ::getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_maxrss / 1024;
}

using Runs = v1::RunService::Stub;
using Workers = v1::WorkerService::Stub;

/// Two commits. Submissions with different \p Head digits differ in content.
v1::Submission submissionOf(char Head = 'b');

/// Cases "tN.ll:1" that alternate between ARM and X86, every tenth in the
/// sample.
v1::Plan planOf(int Cases, uint32_t Millis = 10);

class CoordinatorTest : public testing::Test {
protected:
  void SetUp() override;
  /// Replaces the coordinator with one that has the current Options.
  void restart();

  Reply<v1::SubmitRunResponse> trySubmit(const v1::Submission &Submission,
                                         const std::string &RequestId = "",
                                         const std::string &Series = "");
  std::string submit(const v1::Submission &Submission = submissionOf());
  v1::Run get(const std::string &Name);
  v1::Report report(const std::string &Name);

  v1::LeaseTaskResponse lease(std::chrono::milliseconds Wait = 20s,
                              const std::string &Environment = "here");
  grpc::Status send(const v1::Lease &Lease, const v1::TaskResult &Result);
  /// What the simulated worker finds.
  v1::TaskResult resultOf(const v1::Task &Task) const;
  void complete(const v1::LeaseTaskResponse &Leased);
  /// Does tasks until the run has ended.
  v1::Run work(const std::string &Name);
  /// As if the database's clock had passed the end of the lease.
  void expire(const v1::Lease &Lease);
  std::string sql(const std::string &Statement) {
    return runSql(Options.Database, Statement);
  }

  CoordinatorOptions Options{
      .Listen = "127.0.0.1:0", .Metrics = "", .WatchInterval = 0s};
  std::unique_ptr<Coordinator> Server;
  std::shared_ptr<grpc::Channel> Channel;
  v1::Plan Plan = planOf(20);
  /// The head's extra cost in the first pass, which costs the base 1,000,000.
  uint64_t Slowdown = 0;
  int Passes = 2;
  /// Every fourth case has a diff with this text.
  std::string DiffText = "-a\n+b\n";
};

} // namespace regbench::test

#endif
