// What one run of a compiler did, apart from its cost.

#ifndef REGBENCH_WORKERS_PROBE_OUTCOME_H
#define REGBENCH_WORKERS_PROBE_OUTCOME_H

#include <string>
#include <vector>

namespace regbench {

enum class Ending { Exited, Signalled, TimedOut, OutOfMemory };

struct OutputFile {
  /// Relative to the working folder.
  std::string Name;
  std::string Content;

  bool operator==(const OutputFile &) const = default;
};

struct Outcome {
  Ending How = Ending::Exited;
  /// The exit code, or the number of the signal.
  int Status = 0;
  std::string Stdout;
  std::string Stderr;
  /// The files that the command was told to write and did, as with -o %t.
  std::vector<OutputFile> Files;
  /// The pass that was running when a limit was hit, if that is known.
  std::string LastPass;

  bool succeeded() const { return How == Ending::Exited && Status == 0; }
  bool operator==(const Outcome &) const = default;
};

} // namespace regbench

#endif
