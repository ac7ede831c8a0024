// One diff: its functions, and its texts side by side.
import { Badge, Card, LoadStatus, useVisibleItems } from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatCommand, getRunNumber } from "../format.ts";
import type { Diff, Summary } from "../types.ts";
import type { ReportContext } from "./context.ts";
import { useDiffs } from "./diffSource.ts";
import { type DiffRow, parseUnifiedDiff, splitChangedWords } from "./sideBySide.ts";

export function KindBadge({ summary, kind }: { summary: Summary; kind: Diff["kind"] }) {
  const label = summary.diffKinds.find((candidate) => candidate.kind === kind);
  return <Badge tone={label?.tone ?? "TONE_QUIET"}>{label?.title ?? "unknown kind"}</Badge>;
}

function SideCell({ row, side }: { row: DiffRow; side: "base" | "head" }) {
  const line = row[side];
  if (!line) return <td class={side} />;
  const other = row[side === "base" ? "head" : "base"];
  const [prefix, changed, suffix] =
    row.isChanged && other ? splitChangedWords(line.text, other.text) : [line.text];
  return (
    <td class={row.isChanged ? `${side} changed` : side} data-line={line.number}>
      {prefix}
      {changed && <mark>{changed}</mark>}
      {suffix}
    </td>
  );
}

function DiffText({ title, unified }: { title: string; unified: string }) {
  const [rows, moreButton] = useVisibleItems(parseUnifiedDiff(unified), 300, 2000);
  return (
    <Card title={title}>
      <table class="sides">
        <thead>
          <tr>
            <th scope="col">base</th>
            <th scope="col">head</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.note ? (
                <td class="note" colSpan={2}>
                  {row.note}
                </td>
              ) : (
                <>
                  <SideCell row={row} side="base" />
                  <SideCell row={row} side="head" />
                </>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {moreButton}
    </Card>
  );
}

function describeUnits({
  unitsGained,
  unitsLost,
  ambiguousRegisters,
}: Diff["functions"][number]): string {
  return Object.entries({ gained: unitsGained, lost: unitsLost, ambiguous: ambiguousRegisters })
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) => `${label} ${names.join(", ")}`)
    .join("; ");
}

export function DiffDetail({ caseName, ...context }: ReportContext & { caseName: string }) {
  const { report, summary } = context;
  const resource = useDiffs(context, { caseName });
  const diff = resource.data?.diffs[0];
  if (!resource.data) return <LoadStatus resource={resource} />;
  if (!diff) return <p class="notice tone-warning">This report has no diff of {caseName}.</p>;

  const functionColumns: Column<Diff["functions"][number]>[] = [
    {
      title: "function",
      kind: "name",
      render: (entry) => (
        <>
          <code>{entry.function}</code>
          <small class="detail">{describeUnits(entry)}</small>
        </>
      ),
    },
    { title: "kind", render: ({ kind }) => <KindBadge summary={summary} kind={kind} /> },
  ];
  const { check } = diff;
  return (
    <div key={caseName}>
      <Card title={caseName}>
        <p>
          <KindBadge summary={summary} kind={diff.kind} /> on {diff.target}
          {diff.firstPass && `, first in ${diff.firstPass}`}
        </p>
        {diff.message && <p>{diff.message}</p>}
        {check?.status === "CHECK_STATUS_FAILS" && (
          <p class="tone-warning">
            The test now fails;{" "}
            {check.updateScript
              ? `${check.updateScript} regenerates its checks`
              : "its checks are written by hand"}
            .
          </p>
        )}
        <Table columns={functionColumns} rows={diff.functions} initialRowCount={5} />
        {diff.truncated && (
          <p class="tone-warning">
            This diff is truncated. The command below gives both outputs whole.
          </p>
        )}
        <pre>
          {formatCommand(["reproduce", getRunNumber(report.run), caseName], summary.locationFlags)}
        </pre>
      </Card>
      {diff.text && <DiffText title="Output" unified={diff.text} />}
      {diff.firstPassText && (
        <DiffText title={`MIR after ${diff.firstPass}`} unified={diff.firstPassText} />
      )}
      {diff.stderr && (
        <Card title="Standard error">
          <pre>{diff.stderr}</pre>
        </Card>
      )}
    </div>
  );
}
