// HTTP messages and URLs, independent of any library.

#ifndef REGBENCH_SERVICES_COORDINATOR_HTTP_HTTP_H
#define REGBENCH_SERVICES_COORDINATOR_HTTP_HTTP_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace regbench {

/// Keyed by lower-case name.
using HttpHeaders = llvm::StringMap<std::string>;

struct HttpRequest {
  std::string Method;
  /// The path and query for a server, and the whole URL for a client.
  std::string Target;
  HttpHeaders Headers;
  std::string Body;
  /// Set by a server.
  std::string Peer;

  llvm::StringRef getPath() const {
    return llvm::StringRef(Target).split('?').first;
  }
  /// The decoded names and values of the query, in order.
  std::vector<std::pair<std::string, std::string>> parseQuery() const;
};

struct HttpResponse {
  unsigned Status = 200;
  HttpHeaders Headers;
  std::string Body;

  bool isSuccess() const { return Status / 100 == 2; }
};

HttpResponse createTextResponse(unsigned Status, const llvm::Twine &Line);

/// Percent-encodes every byte of \p Text that is reserved in a URL.
std::string encodeUrlComponent(llvm::StringRef Text);

/// HOST or HOST:PORT.
llvm::StringRef getUrlAuthority(llvm::StringRef Url);
llvm::StringRef removePort(llvm::StringRef Authority);

/// Accepts an empty \p Url. The error names \p Flag, and never the URL, which
/// may hold a secret.
llvm::Error checkHttpUrl(llvm::StringRef Flag, llvm::StringRef Url);

} // namespace regbench

#endif
