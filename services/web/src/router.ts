// The URL holds the page's state: in the query when served, and in the fragment of a report file.
import { useLayoutEffect, useState } from "preact/hooks";
import { pageData, rootUrl } from "./pageData.ts";

/** An empty, false or undefined value is left out. */
export type Parameters = Record<string, string | string[] | number | boolean | undefined>;

export function encodeParameters(parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters))
    for (const value of [values].flat()) if (value) query.append(name, String(value));
  return query.toString();
}

/** The path below the site's root, such as "runs/7". */
export const getPagePath = () => location.pathname.slice(rootUrl.pathname.length);

function getParameters(): URLSearchParams {
  const parameters = new URLSearchParams(
    (pageData.file ? location.hash : location.search).slice(1),
  );
  // A bare fragment, such as #diffs, selects a view.
  if (/^#[a-z-]+$/.test(location.hash)) parameters.set("view", location.hash.slice(1));
  return parameters;
}

export const getParameter = (name: string) => getParameters().get(name) ?? "";

/** A link to `pagePath` with only these parameters. */
export function createHref(parameters: Parameters, pagePath = getPagePath()): string {
  const query = encodeParameters(parameters);
  return pageData.file ? `#${query}` : rootUrl.pathname + pagePath + (query && `?${query}`);
}

/** A link to `pagePath` with the current parameters, some of them changed. */
export const updateHref = (changes: Parameters, pagePath = getPagePath()) =>
  createHref({ ...Object.fromEntries(getParameters()), ...changes }, pagePath);

export function navigate(href: string, mode: "push" | "replace" = "push"): void {
  history[`${mode}State`](null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Renders the caller again whenever the URL changes. */
export function useLocationHref(): string {
  const [href, setHref] = useState(location.href);
  useLayoutEffect(() => {
    const updateState = () => {
      setHref(location.href);
    };
    addEventListener("popstate", updateState);
    return () => {
      removeEventListener("popstate", updateState);
    };
  }, []);
  return href;
}
