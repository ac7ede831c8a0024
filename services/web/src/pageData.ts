// The data that services/render/Html.cpp inlines. Exactly one member is set.
import type { Report, Summary } from "./types.ts";

interface PageData {
  site?: { root: string; locationFlags: string; isAnonymous: boolean };
  file?: { summary: Summary; report: Report };
}

export const pageData = JSON.parse(
  document.getElementById("page-data")?.textContent ?? "{}",
) as PageData;

/** The site's top page. A reverse proxy may put it below a path. */
export const rootUrl = new URL(pageData.site?.root ?? "./", location.href);
