// Sums over cases, each labelled with what it covers.
import { Card } from "../components/basics.tsx";
import type { Comparison } from "../types.ts";
import { getCostUnit, getPooledSuites, type ReportContext } from "./context.ts";
import { type ComparisonRow, ComparisonTable } from "./tables.tsx";

export function TotalsView({ report }: ReportContext) {
  const unit = getCostUnit(report);
  const suites = getPooledSuites(report);
  const cases =
    suites.length < report.suites.length
      ? "timed cases except the scaling suite"
      : "all timed cases";
  const createRow = (
    label: string,
    comparison: Comparison | undefined,
    rowUnit = unit,
  ): ComparisonRow[] =>
    comparison && (comparison.base > 0 || comparison.head > 0)
      ? [{ label, comparison, unit: rowUnit }]
      : [];
  const rows = [
    createRow(`Sum of ${cases}`, report.total),
    createRow("Geometric mean of the same cases", report.geomean),
    ...report.targets.map((total) =>
      createRow(`Target ${total.target}${total.suite && `, suite ${total.suite}`}`, total),
    ),
    ...report.suites.map((total) => createRow(`Suite ${total.suite}`, total)),
    createRow("Peak heap of each case, summed", report.peakMemory, "bytes"),
    createRow(
      `Native CPU time${report.nativeTime?.name ? ` on ${report.nativeTime.name}` : ""}`,
      report.nativeTime,
      "seconds",
    ),
  ];
  return (
    <Card
      title="Totals"
      lead={`Compile time in ${unit}. A change (the dot) gets a verdict only outside its margin (the band). A target's total covers the same suites as the sum.`}
    >
      <ComparisonTable rows={rows.flat()} />
    </Card>
  );
}
