#include "services/coordinator/Addresses.h"
#include "support/Error.h"

#include <arpa/inet.h>

using namespace llvm;

namespace regbench {

bool isLoopback(StringRef Host) {
  in_addr Parsed;
  return Host.equals_insensitive("localhost") || Host == "[::1]" ||
         (::inet_pton(AF_INET, Host.str().c_str(), &Parsed) == 1 &&
          ntohl(Parsed.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

bool isWildcard(StringRef Host) { return Host == "0.0.0.0" || Host == "[::]"; }

Error checkListening(StringRef Address, bool HasTls) {
  if (Address.starts_with("unix:"))
    return Error::success();
  const auto [Host, Port] = Address.rsplit(':');
  if (uint16_t Number; Host.empty() || Port.getAsInteger(10, Number))
    return inputError("cannot listen on '" + Address + "'; give HOST:PORT");
  if (HasTls || isLoopback(Host))
    return Error::success();
  return inputError("listening on " + Address +
                    " needs TLS and tokens; give --tls-certificate and "
                    "--tls-key, or listen on 127.0.0.1");
}

} // namespace regbench
