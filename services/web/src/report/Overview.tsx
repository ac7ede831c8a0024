// The summary that the other formats print too, with a link from each entry to its detail.
import { Badge, Card, Lines, Link } from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatInteger } from "../format.ts";
import { createHref } from "../router.ts";
import type { SummaryLine, SummarySection } from "../types.ts";
import { getToneClass } from "../verdicts.ts";
import type { ReportContext } from "./context.ts";
import { createDiffHref, getPassParameters } from "./links.ts";

type Row = SummarySection["rows"][number];

function RowLink({ row, text }: { row: Row; text: string }) {
  if (text && row.caseName) return <Link href={createDiffHref(row.caseName)}>{text}</Link>;
  if (text && row.pass)
    return <Link href={createHref(getPassParameters({ ...row, name: row.pass }))}>{text}</Link>;
  return <span class={getToneClass(row.tone)}>{text}</span>;
}

const listColumns: Column<Row>[] = [
  {
    title: "finding",
    kind: "name",
    render: (row) => (
      <>
        <RowLink row={row} text={row.cells[0] ?? ""} />
        <small class="detail">{row.detail}</small>
      </>
    ),
  },
];

/** The first cell has the row's tone, and the cell that names its subject has its link. */
function createColumns({ columns, rows }: SummarySection): Column<Row>[] {
  const linkIndex = Math.max(
    0,
    columns.findLastIndex((_, index) =>
      rows.some(({ cells, pass, caseName }) =>
        pass ? cells[index]?.startsWith(pass) : namesCase(cells[index] ?? "", caseName),
      ),
    ),
  );
  return columns.map(({ title, numeric }, index): Column<Row> => {
    const getText = (row: Row) => row.cells[index] ?? "";
    const isLong = rows.some((row) => getText(row).length > 24);
    if (index === linkIndex && (index > 0 || isLong))
      return { title, kind: "name", render: (row) => <RowLink row={row} text={getText(row)} /> };
    if (index === 0 && !isLong && rows.some(({ tone }) => tone !== "TONE_UNSPECIFIED"))
      return { title, render: (row) => <Badge tone={row.tone}>{getText(row)}</Badge> };
    return { title, kind: numeric ? "numeric" : isLong ? "text" : undefined, render: getText };
  });
}

/** Whether `cell` has the base name of the case's file. */
const namesCase = (cell: string, caseName: string) =>
  caseName !== "" && cell.includes(caseName.replace(/^.*\//, "").replace(/:[^:]*$/, ""));

const SectionCard = ({ section }: { section: SummarySection }) => (
  <Card title={section.title}>
    <Table
      columns={section.columns.length > 0 ? createColumns(section) : listColumns}
      rows={section.rows}
      initialRowCount={6}
    />
    {section.totalRowCount > section.rows.length && (
      <p class="lead">
        The overview has the first {section.rows.length} of {formatInteger(section.totalRowCount)}{" "}
        rows.
      </p>
    )}
    <Lines lines={section.notes} />
  </Card>
);

function AnswerCard({ line: { text, tone } }: { line: SummaryLine }) {
  const [subject = "", ...answer] = text.split(": ");
  return (
    <section class={`card answer ${getToneClass(tone)}`}>
      <h2>{subject}</h2>
      <p>{answer.join(": ")}</p>
    </section>
  );
}

export const Overview = ({ summary }: ReportContext) => (
  <>
    <div class="grid">
      {summary.answer.slice(0, 2).map((line, index) => (
        <AnswerCard key={index} line={line} />
      ))}
    </div>
    <div class="remarks">
      <Lines lines={summary.answer.slice(2)} />
    </div>
    {summary.sections.map((section) => (
      <SectionCard key={section.title} section={section} />
    ))}
    <Card title="Next commands">
      <pre>{summary.nextCommands.join("\n")}</pre>
    </Card>
  </>
);
