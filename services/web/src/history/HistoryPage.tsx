// Costs along main, and the commits that changed them.
import { useMemo } from "preact/hooks";
import { fetchApi, fetchPages } from "../api.ts";
import {
  Card,
  CommitLink,
  Link,
  LoadStatus,
  Pager,
  PageTitle,
  RunLink,
  VerdictBadge,
} from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatPercent, formatSignedPercent, formatTime, getRunNumber } from "../format.ts";
import { getPassParameters } from "../report/links.ts";
import { createHref, getParameter, updateHref } from "../router.ts";
import type { HistoryPoint, Responses, Series } from "../types.ts";
import { useResource } from "../useResource.ts";
import { isFlagged } from "../verdicts.ts";
import { getCumulativePercent, HistoryChart } from "./HistoryChart.tsx";
import { describeSeries, getSelectedSeries, SeriesFilters } from "./SeriesFilters.tsx";

type Change = Omit<HistoryPoint, "relativeCost">;
type Step = Responses["steps"]["steps"][number];

const formatChange = ({ changePercent, marginPercent }: Change) =>
  `${formatSignedPercent(changePercent)} ±${formatPercent(marginPercent)}`;

/** The view of `run` that shows `series`. */
function createRunHref(run: string, { target, pass, program, configuration }: Series): string {
  if (program) return createHref({ view: "programs", program, config: configuration, target }, run);
  return createHref(pass ? getPassParameters({ name: pass, target }) : {}, run);
}

const createChangeColumns = <T extends Change>(getHref: (change: T) => string): Column<T>[] => [
  { title: "verdict", render: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  { title: "change", kind: "numeric", render: formatChange },
  {
    title: "commit",
    kind: "name",
    render: (change) => (
      <Link href={getHref(change)}>
        <code>{change.span?.commit.slice(0, 10)}</code> {change.span?.subject}
      </Link>
    ),
  },
  { title: "run", kind: "numeric", render: ({ span }) => span && <RunLink name={span.run} /> },
];

interface CommitProps {
  points: HistoryPoint[];
  point: HistoryPoint;
  repository: string;
}

function SelectedCommit({ points, point, repository }: CommitProps) {
  const { span } = point;
  if (!span) return null;
  const index = points.indexOf(point);
  const neighbors = { "Earlier commit": points[index - 1], "Later commit": points[index + 1] };
  return (
    <section class="card" aria-label="Selected commit">
      <h2>{span.subject}</h2>
      <p>
        <VerdictBadge verdict={point.verdict} /> {formatChange(point)}{" "}
        {span.commits > 1 ? `in the ${span.commits} commits up to` : "in commit"}{" "}
        <CommitLink repository={repository} commit={span.commit} />, #{span.position} of main,{" "}
        {formatTime(span.commitTime)}. Since the start:{" "}
        {formatSignedPercent(getCumulativePercent(point))}.
      </p>
      <p class="links">
        <Link href={createRunHref(span.run, getSelectedSeries())}>
          Open run {getRunNumber(span.run)}
        </Link>
        {Object.entries(neighbors).map(
          ([label, neighbor]) =>
            neighbor && (
              <Link key={label} href={updateHref({ commit: neighbor.span?.commit })}>
                {label}
              </Link>
            ),
        )}
      </p>
    </section>
  );
}

function SeriesHistory({
  allPoints,
  repository,
}: {
  allPoints: HistoryPoint[];
  repository: string;
}) {
  const commitCount = Number(getParameter("last")) || Infinity;
  const points = useMemo(() => {
    const newestPosition = Number(allPoints.at(-1)?.span?.position);
    return allPoints.filter(({ span }) => newestPosition - Number(span?.position) < commitCount);
  }, [allPoints, commitCount]);
  const commit = getParameter("commit");
  const selected = commit
    ? allPoints.find(({ span }) => span?.commit === commit)
    : allPoints.at(-1);
  const series = getSelectedSeries();
  return (
    <>
      <Card
        title={`${describeSeries(series)} on ${series.target || "every target"}`}
        lead="Change since the first measured commit. Dots are change points, and a click selects a commit."
      >
        <HistoryChart points={points} selected={selected} />
      </Card>
      {selected ? (
        <SelectedCommit points={allPoints} point={selected} repository={repository} />
      ) : (
        <p class="notice tone-warning">This series has no point at commit {commit}.</p>
      )}
      <Card title="Change points of this series">
        <Table
          columns={createChangeColumns<HistoryPoint>(({ span }) =>
            updateHref({ commit: span?.commit }),
          )}
          rows={points.filter(({ verdict }) => isFlagged(verdict)).reverse()}
          initialRowCount={10}
          emptyText="No commit in this range changed it by more than the margin."
        />
      </Card>
    </>
  );
}

const stepColumns: Column<Step>[] = [
  {
    title: "pass",
    kind: "text",
    render: ({ pass, target, suite }) => `${pass} on ${target} ${suite}`,
  },
  ...createChangeColumns<Step>(({ pass, target, span }) =>
    createHref({ target, pass, commit: span?.commit }),
  ),
];

export function HistoryPage() {
  const series = getSelectedSeries();
  const pageToken = getParameter("page");
  const catalog = useResource([], (signal) => fetchApi("series", {}, signal));
  const steps = useResource([pageToken], (signal) =>
    fetchApi("steps", { pageToken, pageSize: 20 }, signal),
  );
  const history = useResource([series], async (signal) => {
    const pages = await Array.fromAsync(fetchPages("history", { ...series }, signal));
    return pages.flatMap(({ points }) => points);
  });
  return (
    <>
      <PageTitle>History of main</PageTitle>
      <SeriesFilters available={catalog.data?.series ?? []} />
      <LoadStatus resource={history} />
      {history.data?.length === 0 && (
        <p class="notice">
          This series has no points. The coordinator measures new commits on the main branch of its
          first --remote.
        </p>
      )}
      {!!history.data?.length && (
        <SeriesHistory allPoints={history.data} repository={catalog.data?.repository ?? ""} />
      )}
      {!!steps.data?.steps.length && (
        <Card title="Change points of every pass">
          <Table columns={stepColumns} rows={steps.data.steps} />
          <Pager nextPageToken={steps.data.nextPageToken} />
        </Card>
      )}
    </>
  );
}
