#include "services/cli/StateLock.h"

#include "services/cli/Console.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <thread>

using namespace llvm;

namespace regbench::cli {

// A wait for a lock cannot be stopped, so each is a series of attempts.
constexpr std::chrono::milliseconds Pause(25);
constexpr unsigned PausesBeforeNotice = 80;

Expected<StateLock> StateLock::acquire(const Path &State, bool MayBeGuest,
                                       const std::stop_token &Stop) {
  const Path Private = State / "stack";
  if (Error E = createFolder(Private))
    return inputError(toString(std::move(E)) +
                      "; --state needs a folder that you can write to");
  if (::chmod(Private.c_str(), 0700) != 0)
    return inputError(State.string() +
                      " belongs to another user; choose another --state");
  StateLock Lock;
  ASSIGN_OR_RETURN(Lock.Folder, openFile(Private, O_RDONLY | O_DIRECTORY));
  ASSIGN_OR_RETURN(Lock.Host, openFile(Private / "host", O_RDWR | O_CREAT));
  ASSIGN_OR_RETURN(Lock.Guests, openFile(Private / "guests", O_RDWR | O_CREAT));

  for (unsigned Pauses = 0; !Stop.stop_requested(); ++Pauses) {
    ASSIGN_OR_RETURN(Lock.Hosting, tryLock(Lock.Host, LOCK_EX, State.string()));
    if (Lock.Hosting || MayBeGuest) {
      ASSIGN_OR_RETURN(const bool Locked,
                       tryLock(Lock.Guests, Lock.Hosting ? LOCK_EX : LOCK_SH,
                               State.string()));
      // A new host may not have shut guests out yet, but is not listening.
      if (Locked && (Lock.Hosting || Lock.isListening()))
        return Lock;
      ::flock(Lock.Guests.get(), LOCK_UN);
    }
    if (Pauses == PausesBeforeNotice)
      tell("waiting for the other regbench that is using " + State.string());
    std::this_thread::sleep_for(Pause);
  }
  return failure("interrupted");
}

std::string StateLock::socketPath() const {
  return "/proc/self/fd/" + itostr(Folder.get()) + "/coordinator.sock";
}

std::string StateLock::address() const { return "unix:" + socketPath(); }

bool StateLock::isListening() const {
  const Descriptor Socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un Address{.sun_family = AF_UNIX};
  socketPath().copy(Address.sun_path, sizeof(Address.sun_path) - 1);
  return ::connect(Socket.get(), reinterpret_cast<sockaddr *>(&Address),
                   sizeof(Address)) == 0;
}

void StateLock::admitGuests() { ::flock(Guests.get(), LOCK_UN); }

void StateLock::dismissGuests(const std::stop_token &Stop) {
  while (::flock(Guests.get(), LOCK_EX | LOCK_NB) != 0 &&
         !Stop.stop_requested())
    std::this_thread::sleep_for(Pause);
}

} // namespace regbench::cli
