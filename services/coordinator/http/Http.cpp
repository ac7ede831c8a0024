#include "services/coordinator/http/Http.h"

#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench {

/// A malformed escape is kept as it is.
static std::string decodeQueryComponent(StringRef Text) {
  std::string Decoded;
  for (size_t Index = 0; Index < Text.size(); ++Index) {
    uint8_t Byte = 0;
    if (Text[Index] == '%' && Index + 2 < Text.size() &&
        tryGetHexFromNibbles(Text[Index + 1], Text[Index + 2], Byte))
      Index += 2;
    else
      Byte = Text[Index] == '+' ? ' ' : Text[Index];
    Decoded += char(Byte);
  }
  return Decoded;
}

std::vector<std::pair<std::string, std::string>>
HttpRequest::parseQuery() const {
  std::vector<std::pair<std::string, std::string>> Parameters;
  for (const StringRef Parameter :
       split(StringRef(Target).split('?').second, '&'))
    if (const auto [Name, Value] = Parameter.split('='); !Name.empty())
      Parameters.emplace_back(decodeQueryComponent(Name),
                              decodeQueryComponent(Value));
  return Parameters;
}

HttpResponse createTextResponse(unsigned Status, const Twine &Line) {
  return {Status,
          {{"content-type", "text/plain; charset=utf-8"}},
          Line.str() + "\n"};
}

std::string encodeUrlComponent(StringRef Text) {
  std::string Encoded;
  for (const char Byte : Text)
    if (isAlnum(Byte) || StringRef("-._~").contains(Byte))
      Encoded += Byte;
    else
      Encoded += '%' + toHex(StringRef(&Byte, 1));
  return Encoded;
}

StringRef getUrlAuthority(StringRef Url) {
  return Url.split("//").second.split('/').first;
}

StringRef removePort(StringRef Authority) {
  return Authority.ends_with("]") ? Authority : Authority.rsplit(':').first;
}

Error checkHttpUrl(StringRef Flag, StringRef Url) {
  if (Url.empty() ||
      Regex("^https?://[^/?#@[:space:]]+(/[^[:space:]]*)?$").match(Url))
    return Error::success();
  return inputError(Flag + " is not a URL; give one like https://HOST/PATH");
}

} // namespace regbench
