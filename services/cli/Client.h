// The public API as the commands use it: whole lists, and errors as values.

#ifndef REGBENCH_SERVICES_CLI_CLIENT_H
#define REGBENCH_SERVICES_CLI_CLIENT_H

#include "regbench/v1/fleet_service.pb.h"
#include "regbench/v1/history_service.pb.h"
#include "regbench/v1/run_service.pb.h"
#include "services/cli/Commands.h"
#include "services/cli/submission/Draft.h"
#include "support/rpc/Connection.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <stop_token>

namespace regbench::cli {

template <typename T> using Repeated = google::protobuf::RepeatedPtrField<T>;

/// \p Text if it is a glob, or else a glob for every name that contains it.
std::string globOver(llvm::StringRef Text);

class Client {
public:
  /// Every call fails once \p Stop is requested.
  static llvm::Expected<Client> connect(const ConnectionOptions &Options,
                                        std::stop_token Stop);

  llvm::Expected<v1::Run> submit(const Draft &What);

  /// The run that a user calls \p Given. Empty stands for the latest.
  llvm::Expected<v1::Run> findRun(llvm::StringRef Given);

  llvm::Expected<std::vector<v1::Run>> newestRuns(size_t Most);
  llvm::Expected<v1::Run> cancel(const std::string &Run);

  /// Calls \p OnChange until the run has ended, and gives it as it then is. It
  /// outlasts a restart of the coordinator.
  llvm::Expected<v1::Run>
  watch(const std::string &Run,
        llvm::function_ref<void(const v1::Run &)> OnChange);

  /// With only the first diffs, and those without their texts.
  llvm::Expected<v1::Report> report(const std::string &Run);

  llvm::Expected<Repeated<v1::Diff>> diffs(v1::ListDiffsRequest Request);
  llvm::Expected<Repeated<v1::Omission>> omissions(const std::string &Run);

  llvm::Expected<v1::Explanation>
  explain(const v1::ExplainPassRequest &Request);
  llvm::Expected<v1::FileSet> reproduce(const std::string &Run,
                                        const std::string &Case);

  llvm::Expected<Repeated<v1::Explanation>>
  listExplanations(const std::string &Run);
  llvm::Expected<v1::Reduction>
  startReduction(const v1::StartReductionRequest &Request);
  /// Calls \p OnUpdate until \p Latest has ended.
  llvm::Error followReduction(v1::Reduction &Latest,
                              llvm::function_ref<llvm::Error()> OnUpdate);
  llvm::Expected<v1::Run> retry(const std::string &Run);
  /// Registers the only suite of \p What.
  llvm::Error registerSuite(const Draft &What);

  llvm::Expected<v1::Queue> queue();
  llvm::Expected<Repeated<v1::Worker>> workers();
  llvm::Expected<Repeated<v1::Step>> steps(size_t Most);
  llvm::Expected<Repeated<v1::HistoryPoint>> history(const std::string &Target,
                                                     const std::string &Pass);

private:
  llvm::Error upload(const Draft &What);

  Client(std::shared_ptr<grpc::Channel> Channel, std::stop_token Stop)
      : Channel(std::move(Channel)), Stop(std::move(Stop)) {}

  template <typename Response, typename Method, typename Request>
  llvm::Expected<Response> call(Method Call, const Request &Message);

  /// Gathers at least \p Most items, or all that there are, page by page.
  template <typename Item, typename Response, typename Method, typename Request>
  llvm::Expected<Repeated<Item>> list(Method Call, Request Message,
                                      Repeated<Item> *(Response::*Items)(),
                                      size_t Most = SIZE_MAX);

  std::shared_ptr<grpc::Channel> Channel;
  std::stop_token Stop;
};

} // namespace regbench::cli

#endif
