// A run's page, which follows the run until it ends.
import { fetchApi } from "../api.ts";
import { Link, LoadStatus, PageTitle, RunLink } from "../components/basics.tsx";
import { formatTime, getRunNumber } from "../format.ts";
import { ReportView } from "../report/ReportView.tsx";
import { updateHref } from "../router.ts";
import type { Run } from "../types.ts";
import { useResource } from "../useResource.ts";
import { SideDescription, StateBadge } from "./RunList.tsx";
import { RunStatus } from "./RunStatus.tsx";

type RunName = `runs/${number}`;

/** The current view of another run, so that a pass can be followed from push to push. */
const createNeighborHref = (name: string) => updateHref({ page: "" }, name);

const RunFacts = ({ run }: { run: Run }) => (
  <div class="facts">
    <p>
      <StateBadge run={run} /> <SideDescription submission={run.submission} side="head" /> against{" "}
      <SideDescription submission={run.submission} side="base" />
    </p>
    <p class="links">
      <small>
        Submitted {formatTime(run.createTime)}
        {run.submitter && ` by ${run.submitter}`}
        {run.submission?.quick && ", with --quick"}
      </small>
      {run.answeredBy && (
        <small>
          Shares the results of <RunLink name={run.answeredBy} />
        </small>
      )}
      {run.previousRun && <Link href={createNeighborHref(run.previousRun)}>Previous push</Link>}
      {run.nextRun && <Link href={createNeighborHref(run.nextRun)}>Next push</Link>}
    </p>
  </div>
);

function RunReport({ name, run }: { name: RunName; run: Run }) {
  // The report changes only when the run ends. If it restarts, it has none for a while.
  const resource = useResource(
    [name, run.endTime],
    async (signal) => {
      const [{ report }, { summary }] = await Promise.all([
        fetchApi(`${name}/report`, {}, signal),
        fetchApi(`${name}/summary`, {}, signal),
      ]);
      return report && summary && { report, summary };
    },
    { keepPrevious: true },
  );
  return (
    <>
      <LoadStatus resource={resource} />
      {run.pruned && (
        <p class="notice tone-warning">
          This run is past its retention. It has only its report, and its first diffs without their
          texts.
        </p>
      )}
      {resource.data && <ReportView {...resource.data} servedRun={run.pruned ? undefined : name} />}
    </>
  );
}

export function RunPage({ name }: { name: RunName }) {
  // A finished run is still polled, for the link to the branch's next push.
  const resource = useResource([name], (signal) => fetchApi(name, {}, signal), {
    getPollDelay: ({ run }) => (run?.endTime ? 30_000 : 1000),
  });
  const run = resource.data?.run;
  const label = run?.submission?.source?.head?.label;
  return (
    <>
      <PageTitle>{`Run ${getRunNumber(name)}${label ? `: ${label}` : ""}`}</PageTitle>
      <LoadStatus resource={resource} />
      {run && (
        <>
          <RunFacts run={run} />
          <RunStatus run={run} />
          {run.hasReport && <RunReport name={name} run={run} />}
        </>
      )}
    </>
  );
}
