// Digests, compression and text for the wire.

#ifndef REGBENCH_SUPPORT_BYTES_H
#define REGBENCH_SUPPORT_BYTES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace google::protobuf {
class MessageLite;
} // namespace google::protobuf

namespace regbench {

/// The BLAKE3 hash of \p Bytes, in lower-case hexadecimal.
std::string digestOf(llvm::StringRef Bytes);

/// A digest of several values, which also covers where each one ends.
std::string digestOfParts(llvm::ArrayRef<std::string> Parts);

bool isDigest(llvm::StringRef Text);

/// One zstd frame.
std::string compress(llvm::StringRef Bytes);

/// The most bytes that a frame may expand to.
constexpr size_t MaxDecompressedBytes = size_t(1) << 30;

llvm::Expected<std::string> decompress(llvm::StringRef Frame);

/// A message as one zstd frame, and back.
std::string pack(const google::protobuf::MessageLite &Message);
llvm::Error unpack(llvm::StringRef Frame,
                   google::protobuf::MessageLite &Message);

/// \p Bytes as UTF-8 with no NUL, which protobuf strings and PostgreSQL need.
/// What cannot be kept becomes U+FFFD.
std::string toText(llvm::StringRef Bytes);

/// \p Text as UTF-8 with no byte order mark and with Unix line ends.
std::string cleanText(std::string Text);

} // namespace regbench

#endif
