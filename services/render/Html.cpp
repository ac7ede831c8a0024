// The front end of services/web as one page, with its data inlined.

#include "services/render/Html.h"

#include "services/render/Render.h"
#include "services/render/SummaryMessages.h"
#include "support/Arguments.h"
#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace regbench::cli {
namespace {

constexpr char Template[] =
#include "services/web/page.html.inc"
    ;
constexpr char Style[] =
#include "services/web/app.css.inc"
    ;
constexpr char Script[] =
#include "services/web/app.js.inc"
    ;

/// \p Json is the PageData of services/web/src/pageData.ts.
std::string renderPage(StringRef Json, StringRef ConnectSources) {
  static const std::string ScriptHash =
      encodeBase64(SHA256::hash(arrayRefFromStringRef(StringRef(Script))));
  // With no '<', nothing in the data can end its element.
  const std::string Data = join(split(Json, '<'), "\\u003c");
  const StringMap<StringRef> Slots = {{"style", Style},
                                      {"script", Script},
                                      {"script-hash", ScriptHash},
                                      {"connect-src", ConnectSources},
                                      {"data", Data}};
  std::string Html;
  for (StringRef Rest = Template; !Rest.empty();) {
    const auto [Before, Slot] = Rest.split("{{");
    const auto [Name, After] = Slot.split("}}");
    Html += Before;
    Html += Slots.lookup(Name);
    Rest = After;
  }
  return Html;
}

} // namespace

std::string renderSitePage(const SiteSettings &Settings) {
  const json::Value Data = json::Object{
      {"site", json::Object{{"root", Settings.Root},
                            {"locationFlags",
                             toText(shellQuote(Settings.LocationFlags))},
                            {"isAnonymous", Settings.IsAnonymous}}}};
  return renderPage(formatv("{0}", Data).str(), "'self'");
}

Expected<std::string> renderHtml(const v1::Report &Report,
                                 const Summary &Content) {
  ASSIGN_OR_RETURN(
      const std::string SummaryJson,
      renderJson(createSummaryMessage(Content), /*Indented=*/false));
  ASSIGN_OR_RETURN(const std::string ReportJson,
                   renderJson(Report, /*Indented=*/false));
  return renderPage(R"({"file":{"summary":)" + SummaryJson + R"(,"report":)" +
                        ReportJson + "}}",
                    "'none'");
}

} // namespace regbench::cli
