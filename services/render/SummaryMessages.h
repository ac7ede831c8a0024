// Summaries as messages of the API.

#ifndef REGBENCH_SERVICES_RENDER_SUMMARYMESSAGES_H
#define REGBENCH_SERVICES_RENDER_SUMMARYMESSAGES_H

#include "services/render/Summary.h"

namespace regbench::cli {

v1::Summary createSummaryMessage(const Summary &Content);

/// \p Report needs its groups of diffs, but no diff.
v1::RunAnswer createRunAnswer(v1::Report Report);

} // namespace regbench::cli

#endif
