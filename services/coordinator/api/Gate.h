// The one place where every call is admitted, logged and counted.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_GATE_H
#define REGBENCH_SERVICES_COORDINATOR_API_GATE_H

#include "services/coordinator/ApiError.h"
#include "services/coordinator/Coordinator.h"
#include "services/coordinator/Metrics.h"
#include "services/coordinator/Signal.h"
#include "services/coordinator/Tokens.h"
#include "services/coordinator/api/RecentPlan.h"
#include "services/coordinator/store/Database.h"

#include <grpcpp/server_context.h>

#include <future>

namespace regbench {

/// What the handlers of one coordinator share.
struct Backend {
  Database &Db;
  Metrics &Meters;
  const CoordinatorOptions Options;
  /// Requested when the coordinator shuts down.
  std::stop_token Stop;
  /// A task has been queued.
  Signal TasksChanged;
  /// A run has moved on, or a task that a client waits for has ended.
  Signal RunsChanged;
  RecentPlan Plans;
  /// The HOST:PORT that users give --coordinator. It is ready once the API
  /// listens.
  std::shared_future<std::string> PublicAddress;
};

/// An admitted call.
struct Call {
  Backend &Shared;
  grpc::ServerContext &Context;
  /// An unnamed administrator where no token is needed.
  TokenHolder Caller;

  /// When the caller's token was last checked.
  mutable std::chrono::steady_clock::time_point AuthorizedTime =
      std::chrono::steady_clock::now();

  /// An error once the client has gone, the coordinator is shutting down, or
  /// the token has been revoked for 5 seconds.
  llvm::Error checkWanted() const;

  /// An error if the caller's token has been revoked.
  llvm::Error checkToken() const;

  /// Calls \p IsDone now and whenever \p Changed may have been raised, until it
  /// gives true or the call is no longer wanted.
  llvm::Error
  waitUntil(Signal &Changed,
            llvm::function_ref<llvm::Expected<bool>()> IsDone) const;
};

constexpr Role Readers[] = {Role::Read, Role::Submit};
constexpr Role Anyone[] = {Role::Read, Role::Submit, Role::Worker};

/// The holder of \p Secret, if that is an administrator or has one of \p
/// Allowed.
llvm::Expected<TokenHolder> admit(Backend &Shared, llvm::StringRef Secret,
                                  llvm::StringRef Method,
                                  llvm::ArrayRef<Role> Allowed);

/// Runs \p Body, which sets the caller that it authorizes, and logs and counts
/// the call. \p Method is a metric label, so it never comes from a client.
grpc::Status recordCall(Backend &Shared, llvm::StringRef Method,
                        llvm::StringRef Peer,
                        llvm::function_ref<llvm::Error(TokenHolder &)> Body);

/// Runs \p Handler if the caller is an administrator or has one of \p Allowed.
grpc::Status serve(Backend &Shared, grpc::ServerContext &Context,
                   llvm::StringRef Method, llvm::ArrayRef<Role> Allowed,
                   llvm::function_ref<llvm::Error(const Call &)> Handler);

} // namespace regbench

#endif
