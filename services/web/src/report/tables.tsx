// The tables of comparisons that several views share.
import type { ComponentChildren } from "preact";
import { Link, VerdictBadge } from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import {
  formatCost,
  formatDifference,
  formatPercent,
  formatSignedPercent,
  type Unit,
} from "../format.ts";
import type { Comparison } from "../types.ts";
import { formatChange, getToneClass, verdicts } from "../verdicts.ts";

const formatMargin = ({ verdict, marginPercent }: Comparison) =>
  verdict === "VERDICT_UNSPECIFIED" ? "" : `±${formatPercent(marginPercent)}`;

/** A dot for the change and a band for the margin, scaled to the larger of them. */
function MarginPlot({
  comparison: { changePercent, marginPercent, verdict },
}: {
  comparison: Comparison;
}) {
  const range = Math.max(Math.abs(changePercent), 2 * marginPercent) || 1;
  const getX = (percent: number) => 60 + (54 * percent) / range || 60;
  return (
    <svg
      width="120"
      height="16"
      class={`margin-plot ${getToneClass(verdicts[verdict].tone)}`}
      aria-hidden="true"
    >
      <rect
        x={getX(-marginPercent)}
        width={getX(marginPercent) - getX(-marginPercent)}
        y="2"
        height="12"
        rx="2"
      />
      <line x1="60" x2="60" y1="0" y2="16" />
      <circle cx={getX(changePercent)} cy="8" r="4" />
    </svg>
  );
}

export interface ComparisonRow {
  label: ComponentChildren;
  comparison: Comparison;
  unit: Unit;
}

const comparisonColumns: Column<ComparisonRow>[] = [
  {
    title: "measure",
    kind: "name",
    render: ({ label, comparison }) => (
      <>
        {label}
        <small class="detail">{comparison.reason}</small>
      </>
    ),
  },
  { title: "verdict", render: ({ comparison }) => <VerdictBadge verdict={comparison.verdict} /> },
  {
    title: "base",
    kind: "numeric",
    render: ({ comparison, unit }) => formatCost(comparison.base, unit),
  },
  {
    title: "head",
    kind: "numeric",
    render: ({ comparison, unit }) => formatCost(comparison.head, unit),
  },
  { title: "change", kind: "numeric", render: ({ comparison }) => formatChange(comparison) },
  { title: "margin", kind: "numeric", render: ({ comparison }) => formatMargin(comparison) },
  {
    title: "against margin",
    kind: "numeric",
    render: ({ comparison }) => <MarginPlot comparison={comparison} />,
  },
];

export const ComparisonTable = ({ rows }: { rows: ComparisonRow[] }) => (
  <Table columns={comparisonColumns} rows={rows} />
);

export interface CostRow {
  name: string;
  base: number;
  head: number;
}

/** Lists `rows` with the largest difference first. */
export function CostTable({
  subject,
  rows,
  unit,
}: {
  subject: string;
  rows: CostRow[];
  unit: Unit;
}) {
  const columns: Column<CostRow>[] = [
    { title: subject, kind: "name", render: ({ name }) => <code>{name}</code> },
    { title: "base", kind: "numeric", render: ({ base }) => formatCost(base, unit) },
    { title: "head", kind: "numeric", render: ({ head }) => formatCost(head, unit) },
    {
      title: "difference",
      kind: "numeric",
      render: ({ base, head }) => formatDifference(head - base, unit),
    },
    {
      title: "change",
      kind: "numeric",
      render: ({ base, head }) =>
        base ? formatSignedPercent((100 * (head - base)) / base) : "new",
    },
  ];
  const sorted = rows.toSorted(
    (a, b) => Math.abs(b.head - b.base) - Math.abs(a.head - a.base) || b.base - a.base,
  );
  return (
    <Table
      columns={columns}
      rows={sorted}
      initialRowCount={20}
      emptyText={`No ${subject} matches.`}
    />
  );
}

export interface HeatRow {
  label: string;
  comparisons: Comparison[];
}

function HeatCell({ comparison, href }: { comparison: Comparison; href: string | undefined }) {
  const { label, tone } = verdicts[comparison.verdict];
  const level = Math.min(3, Math.ceil(Math.log10(1 + Math.abs(comparison.changePercent)) * 2));
  const className = `heat-cell ${getToneClass(tone)} level-${level}`;
  const content = (
    <>
      {formatChange(comparison)}{" "}
      <small>{tone === "TONE_QUIET" ? formatMargin(comparison) : label}</small>
    </>
  );
  return href ? (
    <Link class={className} href={href}>
      {content}
    </Link>
  ) : (
    <span class={className}>{content}</span>
  );
}

interface HeatMapProps {
  subject: string;
  rows: HeatRow[];
  unit: Unit;
  getHref: (comparison: Comparison) => string | undefined;
}

export const sumHeadCost = ({ comparisons }: HeatRow) =>
  comparisons.reduce((sum, { head }) => sum + head, 0);

/** One column for each target. A row with a name, unlike a mean, also has its summed cost. */
export function HeatMap({ subject, rows, unit, getHref }: HeatMapProps) {
  const targets = [
    ...new Set(rows.flatMap((row) => row.comparisons.map(({ target }) => target))),
  ].sort();
  const columns: Column<HeatRow>[] = [
    {
      title: subject,
      kind: "name",
      render: (row) => (
        <>
          {row.label}{" "}
          {row.comparisons[0]?.name && (
            <small class="nowrap">{formatCost(sumHeadCost(row), unit)}</small>
          )}
        </>
      ),
    },
    ...targets.map((target): Column<HeatRow> => ({
      title: target || "all",
      kind: "heat",
      render: ({ comparisons }) => {
        const comparison = comparisons.find((candidate) => candidate.target === target);
        return comparison && <HeatCell comparison={comparison} href={getHref(comparison)} />;
      },
    })),
  ];
  return (
    <Table
      columns={columns}
      rows={rows}
      initialRowCount={30}
      emptyText={`No ${subject} matches.`}
    />
  );
}
