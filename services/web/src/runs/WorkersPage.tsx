// The workers, and the work that waits for them.
import { Fragment } from "preact";
import { fetchApi, fetchPages } from "../api.ts";
import { Card, LoadStatus, Pager, PageTitle, RunLink } from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatCount, formatDuration, formatInteger, formatTime } from "../format.ts";
import { getParameter } from "../router.ts";
import type { Responses } from "../types.ts";
import { useResource } from "../useResource.ts";
import { RunList } from "./RunList.tsx";

const workerColumns: Column<Responses["workers"]["workers"][number]>[] = [
  { title: "worker", kind: "name", render: ({ name }) => <code>{name}</code> },
  { title: "tasks", kind: "numeric", render: ({ leasedTasks }) => leasedTasks },
  {
    title: "working on",
    render: ({ runs }) =>
      runs.length > 0
        ? runs.map((name) => (
            <Fragment key={name}>
              <RunLink name={name} />{" "}
            </Fragment>
          ))
        : "idle",
  },
  { title: "first seen", render: ({ startTime }) => formatTime(startTime) },
];

function QueueFigures({ queue }: { queue: NonNullable<Responses["queue"]["queue"]> }) {
  const figures = {
    "Busy workers": `${formatInteger(queue.busyWorkers)} of ${formatInteger(queue.workers)}`,
    "Unfinished runs": formatInteger(queue.unfinishedRuns),
    "Queued tasks": formatInteger(queue.queuedTasks),
    "Queued work on one core": formatDuration(queue.queuedWork),
    "Longest wait": formatDuration(queue.longestWait),
  };
  return (
    <>
      <dl class="figures">
        {Object.entries(figures).map(([label, value]) => (
          <div key={label} class="card">
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {Number(queue.strandedTasks) > 0 && (
        <p class="notice tone-warning">
          No connected worker has the environment of{" "}
          {formatCount(queue.strandedTasks, "queued task")}.
        </p>
      )}
    </>
  );
}

export function WorkersPage() {
  const states = ["RUN_STATE_QUEUED", "RUN_STATE_PREPARING", "RUN_STATE_MEASURING"];
  const pageToken = getParameter("page");
  const resource = useResource(
    [pageToken],
    (signal) =>
      Promise.all([
        fetchApi("queue", {}, signal),
        fetchApi("runs", { states, pageToken, pageSize: 50 }, signal),
        Array.fromAsync(fetchPages("workers", {}, signal)),
      ]),
    { getPollDelay: () => 3000 },
  );
  const [queueResponse, runsPage, workerPages] = resource.data ?? [];
  return (
    <>
      <PageTitle>Workers and queue</PageTitle>
      <LoadStatus resource={resource} />
      {queueResponse?.queue && <QueueFigures queue={queueResponse.queue} />}
      {runsPage && (
        <Card title="Unfinished runs">
          <RunList
            runs={runsPage.runs.toSorted((a, b) => a.queuePosition - b.queuePosition)}
            emptyText="The queue is empty."
          />
          <Pager nextPageToken={runsPage.nextPageToken} />
        </Card>
      )}
      {workerPages && (
        <Card title="Workers">
          <Table
            columns={workerColumns}
            rows={workerPages.flatMap(({ workers }) => workers)}
            emptyText="No worker is connected."
          />
        </Card>
      )}
    </>
  );
}
