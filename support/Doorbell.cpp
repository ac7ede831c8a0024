#include "support/Doorbell.h"

#include <sys/socket.h>

using std::chrono::milliseconds;

namespace regbench {

HelperReply awaitReply(const Descriptor &Socket, milliseconds Timeout,
                       const std::stop_token &Stop) {
  const Readiness Woken = waitReadable(Socket, Timeout, Stop);
  if (Woken != Readiness::Ready)
    return Woken == Readiness::Stopped ? HelperReply::Stopped
                                       : HelperReply::TimedOut;
  char Token;
  return ::recv(Socket.get(), &Token, 1, 0) == 1 ? HelperReply::Answered
                                                 : HelperReply::HungUp;
}

HelperReply ring(const Descriptor &Socket, milliseconds Timeout,
                 const std::stop_token &Stop) {
  ::send(Socket.get(), "", 1, MSG_NOSIGNAL);
  return awaitReply(Socket, Timeout, Stop);
}

} // namespace regbench
