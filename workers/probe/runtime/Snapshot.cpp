#include "workers/probe/runtime/Snapshot.h"

#include "workers/probe/runtime/Modules.h"

#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace regbench::probe {
namespace {

constexpr size_t MaxSnapshotBytes = 256 * MiB;

struct Range {
  Address Start;
  size_t Bytes;
  void *Copy;
};
Array<Range, 4096> Ranges;
size_t TotalBytes;

void addRange(Address Start, Address End) {
  if (Start >= End)
    return;
  Ranges.add({Start, End - Start});
  TotalBytes += End - Start;
}

bool holds(Address Start, Address End, Address Where) {
  return Where >= Start && Where < End;
}

} // namespace

bool takeSnapshot() {
  char *Maps = static_cast<char *>(allocate(MiB));
  const int File = ::open("/proc/self/maps", O_RDONLY);
  size_t Length = 0;
  while (const ssize_t Read = ::read(File, Maps + Length, MiB - 1 - Length)) {
    if (Read < 0)
      return false;
    Length += Read;
  }
  ::close(File);

  const Module &Runtime = *moduleOfCode(addressOf(&takeSnapshot));
  for (char *Line = Maps; *Line; Line = std::strchr(Line, '\n') + 1) {
    const Address Start = std::strtoull(Line, &Line, 16);
    const Address End = std::strtoull(Line + 1, &Line, 16);
    if (!std::string_view(Line, 5).starts_with(" rw") || Line[4] != 'p' ||
        holds(Start, End, ArenaAddress) || holds(Start, End, addressOf(&Line)))
      continue;
    // The runtime's .bss can share a mapping with its neighbours.
    addRange(Start, std::min(End, Runtime.Start));
    addRange(std::max(Start, Runtime.End), End);
  }
  if (TotalBytes > MaxSnapshotBytes)
    return false;
  for (Range &R : Ranges)
    R.Copy = allocate(R.Bytes);
  for (const Range &R : Ranges)
    std::memcpy(R.Copy, at<void>(R.Start), R.Bytes);
  return true;
}

void restoreSnapshot() {
  for (const Range &R : Ranges)
    std::memcpy(at<void>(R.Start), R.Copy, R.Bytes);
}

} // namespace regbench::probe
