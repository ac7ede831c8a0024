// An HTTP/1.1 server on which a slow client costs a socket, and no thread.

#ifndef REGBENCH_SERVICES_COORDINATOR_HTTP_HTTPSERVER_H
#define REGBENCH_SERVICES_COORDINATOR_HTTP_HTTPSERVER_H

#include "services/coordinator/http/Http.h"

#include <functional>
#include <memory>

namespace regbench {

/// docs/site.md lists its limits.
class HttpServer {
public:
  /// Called on several threads at once, and may block.
  using Handler = std::function<HttpResponse(const HttpRequest &)>;

  /// Listens on HOST:PORT, with TLS unless the PEM files are empty.
  static llvm::Expected<std::unique_ptr<HttpServer>>
  bind(llvm::StringRef Address, const std::string &CertificateFile,
       const std::string &KeyFile);

  /// Waits for the handlers that are running.
  virtual ~HttpServer() = default;

  virtual uint16_t getPort() const = 0;

  /// Starts accepting connections. A HEAD request reaches \p Handle as a GET.
  virtual void start(Handler Handle) = 0;
};

} // namespace regbench

#endif
