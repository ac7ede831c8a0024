// A private PostgreSQL server that lives in one folder.

#ifndef REGBENCH_SUPPORT_POSTGRES_H
#define REGBENCH_SUPPORT_POSTGRES_H

#include "support/Process.h"

#include <memory>

namespace regbench {

/// Listens only on a Unix socket in its folder, which no other user can enter.
/// It ends when it is destroyed, or when the thread that started it ends.
class PostgresServer {
public:
  enum class Durability { Durable, Throwaway };

  /// Creates the database in \p Folder if there is none, and waits until it
  /// accepts connections. One server at a time can use a folder.
  static llvm::Expected<std::unique_ptr<PostgresServer>>
  start(const Path &Folder, Durability Mode = Durability::Durable);

  ~PostgresServer();

  /// A libpq connection string, for this user's processes.
  std::string url(llvm::StringRef Database = "postgres") const;

  /// Only one thread at a time may call it.
  bool isRunning() { return !Server.wait(std::chrono::milliseconds(0)); }

  int processId() const { return Server.id(); }

private:
  PostgresServer(Descriptor Folder, Process Server)
      : Folder(std::move(Folder)), Server(std::move(Server)) {}

  Descriptor Folder;
  Process Server;
};

} // namespace regbench

#endif
