// Takes turns with a helper process. Requests and replies are in files or
// memory that the two share, and each sends the other one byte when it has
// written.

#ifndef REGBENCH_SUPPORT_DOORBELL_H
#define REGBENCH_SUPPORT_DOORBELL_H

#include "support/Process.h"

namespace regbench {

enum class HelperReply { Answered, HungUp, TimedOut, Stopped };

HelperReply awaitReply(const Descriptor &Socket,
                       std::chrono::milliseconds Timeout,
                       const std::stop_token &Stop);

/// Tells the helper that a request is ready, and awaits its reply.
HelperReply ring(const Descriptor &Socket, std::chrono::milliseconds Timeout,
                 const std::stop_token &Stop);

} // namespace regbench

#endif
