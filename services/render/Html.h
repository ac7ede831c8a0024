// The page that a coordinator serves. Render.h declares the report file.

#ifndef REGBENCH_SERVICES_RENDER_HTML_H
#define REGBENCH_SERVICES_RENDER_HTML_H

#include <string>
#include <vector>

namespace regbench::cli {

struct SiteSettings {
  /// The relative URL of the site's top page.
  std::string Root;
  /// The flags with which a command reaches the coordinator.
  std::vector<std::string> LocationFlags;
  /// Whether the page offers to sign in.
  bool IsAnonymous = false;
};

std::string renderSitePage(const SiteSettings &Settings);

} // namespace regbench::cli

#endif
