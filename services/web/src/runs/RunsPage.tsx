// The list of runs, with its filters.
import type { RunVerdictJson } from "#proto/run";
import { fetchApi } from "../api.ts";
import { LoadStatus, Pager, PageTitle } from "../components/basics.tsx";
import { SearchFilter, SelectFilter } from "../components/filters.tsx";
import { getParameter } from "../router.ts";
import { useResource } from "../useResource.ts";
import { runStates } from "./progress.ts";
import { RunList } from "./RunList.tsx";

const verdictOptions: [RunVerdictJson | "", string][] = [
  ["", "Any verdict"],
  ["RUN_VERDICT_SLOWER", "slower"],
  ["RUN_VERDICT_FASTER", "faster"],
  ["RUN_VERDICT_UNCHANGED", "compile time unchanged"],
  ["RUN_VERDICT_INCONCLUSIVE", "inconclusive"],
  ["RUN_VERDICT_OUTPUT_CHANGED", "output changed"],
  ["RUN_VERDICT_FAILING_CASES", "failing cases"],
];

const stateOptions = Object.entries(runStates).map(([state, { label }]): [string, string] =>
  label ? [state, label] : ["", "Any state"],
);

export function RunsPage() {
  const request = {
    branch: getParameter("branch").trim(),
    submitter: getParameter("submitter").trim(),
    states: getParameter("state"),
    verdicts: getParameter("verdict"),
    omitHistory: getParameter("source") === "branches",
    pageToken: getParameter("page"),
    pageSize: 50,
  };
  const resource = useResource([request], (signal) => fetchApi("runs", request, signal), {
    getPollDelay: () => 5000,
    keepPrevious: true,
  });
  const page = resource.data;
  return (
    <>
      <PageTitle>Runs</PageTitle>
      <div class="card">
        <div class="filters">
          <SearchFilter parameter="branch" label="Branch" />
          <SearchFilter parameter="submitter" label="Submitter" />
          <SelectFilter parameter="state" label="State" options={stateOptions} />
          <SelectFilter parameter="verdict" label="Verdict" options={verdictOptions} />
          <SelectFilter
            parameter="source"
            label="Source"
            options={[
              ["", "Branches and main"],
              ["branches", "Branches only"],
            ]}
          />
        </div>
        <LoadStatus resource={resource} />
        {page && (
          <RunList runs={page.runs} emptyText="No run matches. regbench submit starts one." />
        )}
        <Pager nextPageToken={page?.nextPageToken ?? ""} />
      </div>
    </>
  );
}
