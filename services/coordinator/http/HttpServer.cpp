// The only file that uses Boost.Beast. One thread does all the I/O, and a pool
// runs the handlers of complete requests.

#include "services/coordinator/http/HttpServer.h"

#include "support/Error.h"

// Asio 1.74 uses std::exchange without including this.
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

#include <fcntl.h>
#include <thread>

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using namespace std::chrono_literals;

namespace regbench {
namespace {

constexpr size_t MaxConnectionCount = 800;
constexpr size_t HandlerThreadCount = 8;
constexpr uint32_t MaxHeaderBytes = 16 << 10;
constexpr uint64_t MaxBodyBytes = 1 << 20;
/// Each bounds a whole message, however steadily its bytes arrive.
constexpr auto ReadTimeout = 20s, WriteTimeout = 60s;

struct ServerContext {
  HttpServer::Handler Handle;
  std::optional<asio::ssl::context> Tls;
  asio::io_context Io{1};
  asio::thread_pool HandlerPool{HandlerThreadCount};
};

llvm::StringRef toStringRef(beast::string_view Text) {
  return {Text.data(), Text.size()};
}

/// Used only on the I/O thread. Its pending operation keeps it alive.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
  HttpConnection(ServerContext &Context, tcp::socket Socket)
      : Context(Context), Stream(std::move(Socket)) {}

  void start() {
    beast::error_code Ignored;
    Stream.socket().set_option(tcp::no_delay(true), Ignored);
    Peer = Stream.socket().remote_endpoint(Ignored).address().to_string();
    if (!Context.Tls)
      return readRequest();
    Stream.expires_after(ReadTimeout);
    TlsStream.emplace(Stream, *Context.Tls)
        .async_handshake(asio::ssl::stream_base::server,
                         [Self = shared_from_this()](beast::error_code Code) {
                           if (!Code)
                             Self->readRequest();
                         });
  }

  void close() { Stream.close(); }

  /// When it was accepted, or last completed a request.
  auto getActivityTime() const { return ActivityTime; }

private:
  using Completion = std::function<void(beast::error_code, size_t)>;

  void readRequest() {
    Parser.emplace();
    Parser->header_limit(MaxHeaderBytes);
    Parser->body_limit(MaxBodyBytes);
    Stream.expires_after(ReadTimeout);
    const Completion OnRead =
        [Self = shared_from_this()](beast::error_code Code, size_t) {
          Self->dispatchRequest(Code);
        };
    if (TlsStream)
      http::async_read(*TlsStream, Buffer, *Parser, Completion(OnRead));
    else
      http::async_read(Stream, Buffer, *Parser, Completion(OnRead));
  }

  void dispatchRequest(beast::error_code Code) {
    KeepAlive = !Code && Parser->get().keep_alive();
    IsHead = !Code && Parser->get().method() == http::verb::head;
    if (Code == http::error::body_limit)
      return writeResponse(createTextResponse(413, "the body is over 1 MiB"));
    if (Code == http::error::header_limit)
      return writeResponse(
          createTextResponse(431, "the header is over 16 KiB"));
    if (Code)
      return;

    ActivityTime = std::chrono::steady_clock::now();
    auto &Message = Parser->get();
    HttpRequest Request{
        .Method = IsHead ? "GET" : toStringRef(Message.method_string()).str(),
        .Target = toStringRef(Message.target()).str(),
        .Body = std::move(Message.body()),
        .Peer = Peer};
    for (const auto &Field : Message)
      Request.Headers[toStringRef(Field.name_string()).lower()] =
          toStringRef(Field.value());
    asio::post(Context.HandlerPool, [Self = shared_from_this(),
                                     Request = std::move(Request)]() mutable {
      ServerContext &Context = Self->Context;
      asio::post(Context.Io, [Self = std::move(Self),
                              Result = Context.Handle(Request)]() mutable {
        Self->writeResponse(std::move(Result));
      });
    });
  }

  void writeResponse(HttpResponse Result) {
    Response = {};
    Response.result(Result.Status);
    for (const auto &[Name, Value] : Result.Headers)
      Response.set(Name.str(), Value);
    Response.keep_alive(KeepAlive);
    Response.content_length(Result.Body.size());
    if (!IsHead)
      Response.body() = std::move(Result.Body);
    Stream.expires_after(WriteTimeout);
    const Completion OnWrite =
        [Self = shared_from_this()](beast::error_code Code, size_t) {
          std::string().swap(Self->Response.body());
          if (!Code && Self->KeepAlive)
            Self->readRequest();
        };
    if (TlsStream)
      http::async_write(*TlsStream, Response, Completion(OnWrite));
    else
      http::async_write(Stream, Response, Completion(OnWrite));
  }

  ServerContext &Context;
  beast::tcp_stream Stream;
  std::optional<asio::ssl::stream<beast::tcp_stream &>> TlsStream;
  beast::flat_buffer Buffer;
  std::optional<http::request_parser<http::string_body>> Parser;
  http::response<http::string_body> Response;
  std::string Peer;
  bool KeepAlive = false, IsHead = false;
  std::chrono::steady_clock::time_point ActivityTime =
      std::chrono::steady_clock::now();
};

class BeastServer final : public HttpServer {
public:
  /// Throws boost::system::system_error.
  BeastServer(llvm::StringRef Address, const std::string &CertificateFile,
              const std::string &KeyFile) {
    if (!KeyFile.empty()) {
      asio::ssl::context &Tls =
          Context.Tls.emplace(asio::ssl::context::tls_server);
      SSL_CTX_set_min_proto_version(Tls.native_handle(), TLS1_2_VERSION);
      Tls.use_certificate_chain_file(CertificateFile);
      Tls.use_private_key_file(KeyFile, asio::ssl::context::pem);
    }
    const auto [Host, Port] = Address.rsplit(':');
    const auto Candidates =
        tcp::resolver(Context.Io)
            .resolve(Host.trim("[]").str(), Port.str(), tcp::resolver::passive);
    Acceptor = tcp::acceptor(Context.Io, Candidates.begin()->endpoint());
    ::fcntl(Acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
    BoundPort = Acceptor.local_endpoint().port();
  }

  ~BeastServer() override {
    Context.Io.stop();
    if (IoThread.joinable())
      IoThread.join();
    Context.HandlerPool.stop();
    Context.HandlerPool.join();
  }

  uint16_t getPort() const override { return BoundPort; }

  void start(Handler Handle) override {
    Context.Handle = std::move(Handle);
    acceptConnection();
    IoThread = std::thread([this] { Context.Io.run(); });
  }

private:
  void acceptConnection() {
    Acceptor.async_accept([this](beast::error_code Code, tcp::socket Socket) {
      if (Code) {
        // The process may be out of descriptors.
        RetryTimer.expires_after(100ms);
        RetryTimer.async_wait(
            [this](beast::error_code) { acceptConnection(); });
        return;
      }
      ::fcntl(Socket.native_handle(), F_SETFD, FD_CLOEXEC);
      evictConnection();
      const auto Accepted =
          std::make_shared<HttpConnection>(Context, std::move(Socket));
      Connections.push_back(Accepted);
      Accepted->start();
      acceptConnection();
    });
  }

  /// At the limit, closes the least recently active connection, so that stalled
  /// clients cannot lock out new ones.
  void evictConnection() {
    std::erase_if(Connections,
                  [](const auto &Entry) { return Entry.expired(); });
    if (Connections.size() < MaxConnectionCount)
      return;
    const auto Oldest =
        std::ranges::min_element(Connections, {}, [](const auto &Entry) {
          return Entry.lock()->getActivityTime();
        });
    Oldest->lock()->close();
    Connections.erase(Oldest);
  }

  ServerContext Context;
  tcp::acceptor Acceptor{Context.Io};
  asio::steady_timer RetryTimer{Context.Io};
  std::vector<std::weak_ptr<HttpConnection>> Connections;
  uint16_t BoundPort = 0;
  std::thread IoThread;
};

} // namespace

llvm::Expected<std::unique_ptr<HttpServer>>
HttpServer::bind(llvm::StringRef Address, const std::string &CertificateFile,
                 const std::string &KeyFile) {
  try {
    return std::make_unique<BeastServer>(Address, CertificateFile, KeyFile);
  } catch (const boost::system::system_error &E) {
    return inputError("cannot serve pages on " + Address + " (" + E.what() +
                      "); give --web a free HOST:PORT");
  }
}

} // namespace regbench
