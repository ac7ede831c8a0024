// A report in each of its formats.

#ifndef REGBENCH_SERVICES_RENDER_RENDER_H
#define REGBENCH_SERVICES_RENDER_RENDER_H

#include "services/render/Summary.h"

#include "llvm/Support/Error.h"

namespace regbench::cli {

/// One screen: as many of each section's rows as there is room for.
std::string renderText(const Summary &Content, bool Color);

/// As renderText, with every row.
std::string renderFullText(const Summary &Content, bool Color);

/// GitHub's dialect, short enough for a comment on a review.
std::string renderMarkdown(const Summary &Content);

/// Proto3 JSON, with the fields that have their default value.
llvm::Expected<std::string> renderJson(const google::protobuf::Message &Message,
                                       bool Indented = true);

/// One page that needs nothing else. \p Report should hold every diff.
llvm::Expected<std::string> renderHtml(const v1::Report &Report,
                                       const Summary &Content);

} // namespace regbench::cli

#endif
