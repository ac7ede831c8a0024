// Calls to the coordinator's JSON API.
import { rootUrl } from "./pageData.ts";
import { encodeParameters, type Parameters } from "./router.ts";
import type { Responses } from "./types.ts";

const timeoutMilliseconds = 30_000;

/** A response that a retry would not change. */
export class PermanentError extends Error {}

export async function fetchApi<Path extends keyof Responses>(
  path: Path,
  parameters: Parameters,
  signal: AbortSignal,
): Promise<Responses[Path]> {
  // fetch rejects a URL with credentials, which the page's own URL may have.
  const url = `${rootUrl.origin}${rootUrl.pathname}api/v1/${path}?${encodeParameters(parameters)}`;
  const response = await fetch(url, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMilliseconds)]),
  });
  if (response.ok) return (await response.json()) as Responses[Path];
  const { message } = (await response.json()) as { message: string };
  throw response.status < 500 ? new PermanentError(message) : new Error(message);
}

/** Yields each page of a list. */
export async function* fetchPages<Path extends "history" | "workers" | `runs/${number}/cases`>(
  path: Path,
  parameters: Parameters,
  signal: AbortSignal,
): AsyncGenerator<Responses[Path]> {
  let pageToken = "";
  do {
    // The coordinator lowers pageSize to the list's limit.
    const page = await fetchApi(path, { ...parameters, pageSize: 10_000, pageToken }, signal);
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken);
}
