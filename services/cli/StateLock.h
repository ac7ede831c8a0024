// How several regbench processes share one state folder.
//
// One process at a time is the host: it runs the folder's database and
// coordinator. While a host has a worker, other processes can be its guests
// and use its socket, and the host stays until its last guest has left. The
// kernel drops a dead process's locks, so nothing ever needs clearing up.

#ifndef REGBENCH_SERVICES_CLI_STATELOCK_H
#define REGBENCH_SERVICES_CLI_STATELOCK_H

#include "support/Files.h"

#include <stop_token>

namespace regbench::cli {

class StateLock {
public:
  /// Waits to become the host of \p State or, if \p MayBeGuest, a guest.
  static llvm::Expected<StateLock> acquire(const Path &State, bool MayBeGuest,
                                           const std::stop_token &Stop);

  bool isHost() const { return Hosting; }

  /// The coordinator's socket, in a folder that only this user can enter. The
  /// address is short whatever the folder's path, and is for this process only.
  std::string address() const;

  /// For a host whose coordinator and worker are ready.
  void admitGuests();

  /// Waits for the guests to leave, and admits no more.
  void dismissGuests(const std::stop_token &Stop);

private:
  std::string socketPath() const;
  bool isListening() const;

  Descriptor Folder;
  Descriptor Host;
  /// Shared by guests. A host that admits none holds it exclusively.
  Descriptor Guests;
  bool Hosting = false;
};

} // namespace regbench::cli

#endif
