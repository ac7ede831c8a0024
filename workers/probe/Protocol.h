// What the worker and the probe's runtime, which is preloaded into the
// compiler, share. The worker fills in the request and sends one byte; the
// runtime runs the case, fills in the reply and sends one byte back. The
// runtime also sends one byte when it is ready.

#ifndef REGBENCH_WORKERS_PROBE_PROTOCOL_H
#define REGBENCH_WORKERS_PROBE_PROTOCOL_H

#include <cstddef>
#include <cstdint>

namespace regbench::probe {

/// Raise it whenever the same compiler and case would get another count.
constexpr uint32_t Version = 2;

/// The descriptors that the compiler's process starts with, after the standard
/// three.
enum Descriptors : int {
  ExchangeFD = 3,
  SocketFD,
  StdoutFD,
  StderrFD,
  /// Receives the profile of a case. See ProfileHeader.
  ProfileFD,
  RuntimeFD,
};

enum class Mode : uint32_t {
  /// The compiler as it is, with only its whole CPU time measured.
  Native,
  CpuTime,
  Hardware,
  Translated,
};

/// Why a case could not be counted.
enum class Obstacle : uint32_t {
  None,
  Thread,
  Process,
  Signal,
  Unwinding,
  NewCode,
  Instruction,
  Capacity,
  UnknownTimer,
  NoHardwareCounter,
  Multiplexed,
  MemoryLimit,
  AddressSpace,
};

constexpr size_t MaxPathBytes = 4096;
constexpr size_t MaxRowNameBytes = 248;
constexpr size_t MaxRows = 4096;
constexpr size_t MaxStrings = 4096;
constexpr size_t MaxTracedAddresses = 131072;

struct Request {
  Mode How;
  uint32_t Layout;
  uint64_t CpuMillis;
  uint64_t MemoryBytes;
  /// See Invocation.
  bool SkipsRedundantVerification;
  char Folder[MaxPathBytes];
  char Stdin[MaxPathBytes];
  /// If this is set when the runtime starts, the functions that run within this
  /// row are counted.
  /// The names that count as that row, each followed by a newline.
  char ProfiledRow[4 * MaxRowNameBytes];
  /// These four are also set before the runtime starts. See ProbeOptions.
  bool OnlyInitializers;
  bool FiltersVerifier;
  uint32_t TracedCount;
  uint64_t Traced[MaxTracedAddresses];
  uint32_t ArgCount;
  uint32_t EnvironmentCount;
  /// The arguments and then the environment, each ended by a NUL.
  char Strings[256 << 10];
};

struct Row {
  uint64_t Cost;
  /// Whether a traced instruction was executed in this row.
  bool Traced;
  char Name[MaxRowNameBytes];
};

struct Reply {
  /// As from waitpid.
  int WaitStatus;
  /// If not 0, the case could not be started.
  int Errno;
  Obstacle Why;
  /// Whether the costs cover the whole case.
  bool Complete;
  /// The case was killed inside the runtime, which must not be used again.
  bool Spoilt;
  uint64_t CpuMicros;
  uint64_t PeakBytes;
  uint32_t CurrentRow;
  /// A name can be in more than one row.
  uint32_t RowCount;
  Row Rows[MaxRows];
  /// Not 0 for each traced instruction that was executed.
  uint8_t Entered[MaxTracedAddresses];
};

/// A function under one chain of callers. Frame 0 is the pass manager's.
struct ProfileFrame {
  uint32_t Parent;
  /// The block of the parent that ends in the call, and the first block called.
  uint32_t CallBlock, EntryBlock;
  uint64_t CallCount;
};

struct ProfileCount {
  uint32_t Frame, Block;
  uint64_t ExecutionCount;
};

struct ProfileInstruction {
  uint64_t Address;
  uint32_t Block, Weight;
};

/// A profile has this header and then the three arrays. Lines follow: "S
/// ADDRESS SIZE NAME" for a symbol, and "F COST NAME" for a function of the
/// input.
struct ProfileHeader {
  uint64_t FrameCount, CountCount, InstructionCount;
};

struct Exchange {

  Request In;
  Reply Out;
  /// Set by the runtime as it starts: ADDR_NO_RANDOMIZE is in effect.
  bool HasFixedAddresses;
};

} // namespace regbench::probe

#endif
