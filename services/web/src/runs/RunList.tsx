// A table of runs, each with its answer.
import { Badge, CommitLink, Lines, Link, RunLink } from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatTime } from "../format.ts";
import { createHref } from "../router.ts";
import type { Run, Submission } from "../types.ts";
import { describeActivity, runStates } from "./progress.ts";

export function SideDescription({
  submission,
  side,
}: {
  submission: Submission | undefined;
  side: "base" | "head";
}) {
  const revision = submission?.source?.[side];
  const compiler = submission?.prebuilt?.[`${side}Llc`];
  const flags = submission?.[`${side}Args`].join(" ");
  return (
    <>
      {compiler ? (
        <code>{compiler}</code>
      ) : (
        revision && (
          <>
            {side === "head" && revision.label ? (
              <Link href={createHref({ branch: revision.label }, "")}>{revision.label}</Link>
            ) : (
              revision.label
            )}{" "}
            <CommitLink repository={submission.source?.repository ?? ""} commit={revision.commit} />
            {revision.patchDigest && " with a patch"}
          </>
        )
      )}
      {flags && <code> {flags}</code>}
    </>
  );
}

export const StateBadge = ({ run }: { run: Run }) => (
  <Badge tone={runStates[run.state].tone}>{runStates[run.state].label}</Badge>
);

function RunAnswer({ run }: { run: Run }) {
  const lines = run.answer?.lines ?? [];
  const warnings = lines
    .slice(2)
    .filter(({ tone }) => tone === "TONE_BAD" || tone === "TONE_WARNING");
  return (
    <>
      {!run.endTime && <p>{describeActivity(run)}</p>}
      {run.error && <p>{run.error.split("\n", 1)}</p>}
      {lines.length > 0 && run.state !== "RUN_STATE_SUCCEEDED" && <small>Early answer:</small>}
      <Lines lines={lines.slice(0, 2)} />
      <div class="warnings">
        <Lines lines={warnings} />
      </div>
    </>
  );
}

const columns: Column<Run>[] = [
  {
    title: "run",
    kind: "name",
    render: (run) => (
      <span class="nowrap">
        <RunLink name={run.name} /> <StateBadge run={run} />
      </span>
    ),
  },
  {
    title: "head",
    kind: "text",
    render: ({ submission, submitter, createTime }) => (
      <>
        <SideDescription submission={submission} side="head" />
        <small class="detail">
          {[formatTime(createTime), submitter].filter(Boolean).join(" · ")}
        </small>
      </>
    ),
  },
  { title: "answer", kind: "text", render: (run) => <RunAnswer run={run} /> },
];

export const RunList = ({ runs, emptyText }: { runs: Run[]; emptyText: string }) => (
  <div class="run-list">
    <Table columns={columns} rows={runs} emptyText={emptyText} />
  </div>
);
