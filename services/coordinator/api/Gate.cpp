#include "services/coordinator/api/Gate.h"

#include "support/Bytes.h"

#include "llvm/ADT/STLExtras.h"

#include <spdlog/spdlog.h>

using namespace llvm;

namespace regbench {
namespace {

constexpr const char *CodeNames[] = {"OK",
                                     "CANCELLED",
                                     "UNKNOWN",
                                     "INVALID_ARGUMENT",
                                     "DEADLINE_EXCEEDED",
                                     "NOT_FOUND",
                                     "ALREADY_EXISTS",
                                     "PERMISSION_DENIED",
                                     "RESOURCE_EXHAUSTED",
                                     "FAILED_PRECONDITION",
                                     "ABORTED",
                                     "OUT_OF_RANGE",
                                     "UNIMPLEMENTED",
                                     "INTERNAL",
                                     "UNAVAILABLE",
                                     "DATA_LOSS",
                                     "UNAUTHENTICATED"};

// A status travels in a header, where 8 KiB is the limit and a byte may take 3.
constexpr size_t MaxStatusBytes = 2000;

StringRef secretOf(const grpc::ServerContext &Context) {
  const auto &Headers = Context.client_metadata();
  StringRef Secret;
  if (const auto Found = Headers.find("authorization"); Found != Headers.end())
    Secret = StringRef(Found->second.data(), Found->second.size());
  Secret.consume_front_insensitive("bearer ");
  return Secret;
}

} // namespace

Expected<TokenHolder> admit(Backend &Shared, StringRef Secret, StringRef Method,
                            ArrayRef<Role> Allowed) {
  if (!Shared.Options.needsTokens())
    return TokenHolder{"", Role::Admin};
  ASSIGN_OR_RETURN(TokenHolder Caller, authenticate(Shared.Db, Secret));
  if (Caller.Granted == Role::Admin || is_contained(Allowed, Caller.Granted))
    return Caller;
  return apiError(grpc::PERMISSION_DENIED,
                  Method + " needs a token with the role " +
                      roleName(Allowed.front()) + ", and this one has " +
                      roleName(Caller.Granted));
}

Error Call::checkWanted() const {
  if (Shared.Stop.stop_requested())
    return apiError(grpc::UNAVAILABLE, "it is shutting down");
  if (Context.IsCancelled())
    return apiError(grpc::CANCELLED, "the client has gone");
  if (std::chrono::steady_clock::now() - AuthorizedTime <
      std::chrono::seconds(5))
    return Error::success();
  return checkToken();
}

Error Call::checkToken() const {
  AuthorizedTime = std::chrono::steady_clock::now();
  if (!Shared.Options.needsTokens())
    return Error::success();
  return authenticate(Shared.Db, secretOf(Context)).takeError();
}

Error Call::waitUntil(Signal &Changed,
                      function_ref<Expected<bool>()> IsDone) const {
  while (true) {
    RETURN_IF_ERROR(checkWanted());
    const uint64_t Seen = Changed.count();
    ASSIGN_OR_RETURN(const bool Done, IsDone());
    if (Done)
      return Error::success();
    Changed.wait(Seen, Shared.Stop);
  }
}

grpc::Status recordCall(Backend &Shared, StringRef Method, StringRef Peer,
                        function_ref<Error(TokenHolder &)> Body) {
  const auto Start = std::chrono::steady_clock::now();
  Shared.Meters.beginRequest(Method);
  TokenHolder Caller{};
  auto [Code, Message] = classify(Body(Caller));
  Message = toText(StringRef(Message).take_front(MaxStatusBytes));

  const Metrics::Seconds Time = std::chrono::steady_clock::now() - Start;
  Shared.Meters.endRequest(Method, CodeNames[Code], Time);
  const auto Level =
      Code == grpc::INTERNAL ? spdlog::level::err : spdlog::level::info;
  if (spdlog::should_log(Level)) {
    std::string Escaped;
    raw_string_ostream(Escaped).write_escaped(Message);
    spdlog::log(Level, "{} {} {:.1f}ms peer={} caller={} {}", Method.str(),
                CodeNames[Code], Time.count() * 1000, Peer.str(), Caller.Name,
                Escaped);
  }
  return {Code, Message};
}

grpc::Status serve(Backend &Shared, grpc::ServerContext &Context,
                   StringRef Method, ArrayRef<Role> Allowed,
                   function_ref<Error(const Call &)> Handler) {
  return recordCall(
      Shared, Method, Context.peer(), [&](TokenHolder &Caller) -> Error {
        ASSIGN_OR_RETURN(Caller,
                         admit(Shared, secretOf(Context), Method, Allowed));
        return Handler({Shared, Context, Caller});
      });
}

} // namespace regbench
