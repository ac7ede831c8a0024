#include "support/Bytes.h"

#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

#include <google/protobuf/message_lite.h>
#include <zstd.h>

using namespace llvm;

namespace regbench {

std::string digestOf(StringRef Bytes) {
  return toHex(BLAKE3::hash(arrayRefFromStringRef(Bytes)), /*LowerCase=*/true);
}

std::string digestOfParts(ArrayRef<std::string> Parts) {
  BLAKE3 Hasher;
  for (const std::string &Part : Parts) {
    Hasher.update(std::to_string(Part.size()) + ":");
    Hasher.update(Part);
  }
  return toHex(Hasher.final(), /*LowerCase=*/true);
}

bool isDigest(StringRef Text) {
  return Text.size() == size_t(2) * LLVM_BLAKE3_OUT_LEN &&
         Text.find_first_not_of("0123456789abcdef") == StringRef::npos;
}

std::string compress(StringRef Bytes) {
  std::string Frame(ZSTD_compressBound(Bytes.size()), '\0');
  Frame.resize(ZSTD_compress(Frame.data(), Frame.size(), Bytes.data(),
                             Bytes.size(), ZSTD_CLEVEL_DEFAULT));
  return Frame;
}

Expected<std::string> decompress(StringRef Frame) {
  const unsigned long long Size =
      ZSTD_getFrameContentSize(Frame.data(), Frame.size());
  if (Size > MaxDecompressedBytes)
    return inputError("the data is not a zstd frame of at most 1 GiB");
  std::string Bytes(Size, '\0');
  const size_t Result =
      ZSTD_decompress(Bytes.data(), Size, Frame.data(), Frame.size());
  if (ZSTD_isError(Result))
    return inputError(Twine("damaged zstd data: ") + ZSTD_getErrorName(Result));
  return Bytes;
}

std::string pack(const google::protobuf::MessageLite &Message) {
  return compress(Message.SerializeAsString());
}

Error unpack(StringRef Frame, google::protobuf::MessageLite &Message) {
  ASSIGN_OR_RETURN(std::string Bytes, decompress(Frame));
  if (!Message.ParseFromString(Bytes))
    return inputError("the data is not a " + Message.GetTypeName());
  return Error::success();
}

std::string toText(StringRef Bytes) {
  std::string Text = json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
  return Bytes.contains('\0') ? join(split(Text, '\0'), "\uFFFD") : Text;
}

std::string cleanText(std::string Text) {
  const ArrayRef<char> Bytes(Text.data(), Text.size());
  if (std::string Converted; hasUTF16ByteOrderMark(Bytes) &&
                             convertUTF16ToUTF8String(Bytes, Converted))
    Text = std::move(Converted);
  StringRef Rest = Text;
  Rest.consume_front("\xEF\xBB\xBF");
  return join(split(Rest, Rest.contains('\n') ? "\r\n" : "\r"), "\n");
}

} // namespace regbench
