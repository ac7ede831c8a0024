// Lists diffs: from the coordinator on demand, or from the report itself.
import { fetchApi } from "../api.ts";
import { matchesSearch } from "../components/filters.tsx";
import type { Responses } from "../types.ts";
import { type Resource, useResource } from "../useResource.ts";
import type { ReportContext } from "./context.ts";

const pageSize = 50;

/** Fields of ListDiffsRequest. */
type DiffQuery = Partial<Record<"kinds" | "targets" | "search" | "caseName" | "pageToken", string>>;
type DiffPage = Responses[`runs/${number}/diffs`];

function filterDiffs(
  { report }: ReportContext,
  { kinds, targets, search = "", caseName, pageToken }: DiffQuery,
): DiffPage {
  const matching = report.diffs.filter(
    (diff) =>
      (!kinds || diff.kind === kinds) &&
      (!targets || diff.target === targets) &&
      (!caseName || diff.caseName === caseName) &&
      matchesSearch(`${diff.file}\n${diff.caseName}`, search),
  );
  const offset = Number(pageToken) || 0;
  const end = offset + pageSize;
  return {
    diffs: matching.slice(offset, end),
    nextPageToken: end < matching.length ? String(end) : "",
    totalSize: matching.length,
  };
}

/** The texts of a diff are loaded only for a query that names its case. */
export const useDiffs = (context: ReportContext, query: DiffQuery): Resource<DiffPage> =>
  useResource(
    [context.servedRun, context.report.partial, query],
    async (signal) =>
      context.servedRun
        ? await fetchApi(
            `${context.servedRun}/diffs`,
            { ...query, pageSize, omitTexts: !query.caseName },
            signal,
          )
        : filterDiffs(context, query),
    { keepPrevious: !query.caseName },
  );
