// Everything that one run printed, cut into parts that can be compared.

#ifndef REGBENCH_WORKERS_TRIAGE_OUTPUT_H
#define REGBENCH_WORKERS_TRIAGE_OUTPUT_H

#include "workers/probe/Outcome.h"
#include "workers/triage/Listing.h"

#include <deque>
#include <map>

namespace regbench::triage {

struct Stream {
  /// "stdout", "stderr" or the name of a file.
  std::string Name;
  Listing Content;
};

/// A digest of each part, by a key that holds across runs. The order of the
/// functions in a stream is a part too.
using Fingerprint = std::map<std::string, uint64_t>;

/// Refers to the outcome that it was made from.
class Output {
public:
  explicit Output(const Outcome &Run);
  Output(const Output &) = delete;

  const std::vector<Stream> &streams() const { return Streams; }
  Fingerprint fingerprint() const;

private:
  void add(std::string Name, llvm::StringRef Content, Format Form);

  std::deque<std::string> Cleaned;
  std::vector<Stream> Streams;
};

/// The key in a fingerprint of \p Piece, or of the order if that is null.
std::string keyOf(llvm::StringRef StreamName, const Part *Piece);

/// What the run compiled: its standard output, or else its first file.
llvm::StringRef productOf(const Outcome &Run);

} // namespace regbench::triage

#endif
