// Which of the branch's changed lines were executed.
import { Card } from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatCount, formatLineRanges } from "../format.ts";
import type { ChangedFile } from "../types.ts";
import type { ReportContext } from "./context.ts";

function describeExecutedLines({ role, executedLineCount, changedLineCount }: ChangedFile): string {
  if (role === "FILE_ROLE_CODE") return `${executedLineCount} of ${changedLineCount}`;
  if (role === "FILE_ROLE_NOT_IN_LLC") return "not in the measured llc";
  return role === "FILE_ROLE_NO_INSTRUCTIONS" ? "no changed line has instructions" : "not traced";
}

const columns: Column<ChangedFile>[] = [
  { title: "file", kind: "name", render: ({ path }) => <code>{path}</code> },
  { title: "executed", render: describeExecutedLines },
  {
    title: "executed lines",
    kind: "text",
    render: ({ lines }) =>
      formatLineRanges(
        lines
          .filter(({ caseCount, atStartUp }) => caseCount > 0 || atStartUp)
          .map(({ line }) => line),
      ),
  },
  {
    title: "not executed",
    kind: "text",
    render: ({ unexecutedLines }) =>
      unexecutedLines.length > 0 && (
        <span class="tone-warning">{formatLineRanges(unexecutedLines)}</span>
      ),
  },
];

export function CoverageView({ report: { changeCoverage: coverage } }: ReportContext) {
  const lead = coverage?.unavailableReason
    ? `Lines were not traced, as ${coverage.unavailableReason}.`
    : `${formatCount(coverage?.caseCount ?? 0, "case")} executed a changed line. The report says nothing about a line that no case executed.`;
  return (
    <Card
      title="Changed lines"
      lead={coverage ? lead : "Prebuilt compilers have no changed lines."}
    >
      <Table
        columns={columns}
        rows={
          coverage?.files.toSorted((a, b) => b.unexecutedLines.length - a.unexecutedLines.length) ??
          []
        }
      />
    </Card>
  );
}
