// Cost against input size, for the scaling suite.
import { useMemo } from "preact/hooks";
import type uPlot from "uplot";
import { Card, Disclosure, Link, useVisibleItems, VerdictBadge } from "../components/basics.tsx";
import { Chart, type Palette } from "../components/Chart.tsx";
import {
  createOptions,
  matchesSearch,
  SearchFilter,
  SelectFilter,
} from "../components/filters.tsx";
import { formatCost, formatInteger, type Unit } from "../format.ts";
import { createHref, getParameter } from "../router.ts";
import type { Growth } from "../types.ts";
import { verdicts } from "../verdicts.ts";
import { getCostUnit, type ReportContext } from "./context.ts";
import { getPassParameters } from "./links.ts";
import { CostTable } from "./tables.tsx";

/** A side that never ran the pass has no exponent. */
const Exponent = ({ curve, side }: { curve: Growth; side: "base" | "head" }) =>
  curve.points.some((point) => point[side] > 0) ? (
    <>
      {side} n<sup>{curve[`${side}Exponent`].toFixed(2)}</sup>
    </>
  ) : (
    <>not run on the {side}</>
  );

function GrowthCard({ curve, unit }: { curve: Growth; unit: Unit }) {
  const { points } = curve;
  // Logarithms on linear scales, so that the axes fit the data and not whole decades.
  const data = useMemo((): uPlot.AlignedData => {
    const getLogarithms = (side: "base" | "head") =>
      points.map((point) => (point[side] > 0 ? Math.log(point[side]) : null));
    return [points.map(({ size }) => Math.log(size)), getLogarithms("base"), getLogarithms("head")];
  }, [points]);
  const createChartOptions = (getColor: Palette) => ({
    cursor: { show: false },
    scales: { x: { time: false } },
    series: [
      {},
      { stroke: getColor("quiet"), dash: [4, 3], width: 2 },
      { stroke: getColor("accent"), width: 2 },
    ],
    axes: [
      {
        size: 30,
        splits: () => [...data[0]],
        values: () => points.map(({ size }) => formatInteger(size)),
      },
      {
        size: 62,
        values: (_: uPlot, splits: number[]) =>
          splits.map((split) => formatCost(Math.exp(split), unit)),
      },
    ],
  });
  return (
    <section class="card">
      <h3>
        <Link href={createHref(getPassParameters(curve))}>{curve.name}</Link>{" "}
        <VerdictBadge verdict={curve.verdict} />
      </h3>
      <p class="lead">
        {curve.target}, {curve.family}: <Exponent curve={curve} side="base" /> (dashed),{" "}
        <Exponent curve={curve} side="head" />
      </p>
      <Chart
        label="Cost against input size"
        height={170}
        data={data}
        createOptions={createChartOptions}
      />
      <Disclosure label="Figures">
        <CostTable
          subject="size"
          rows={points.map((point) => ({ ...point, name: formatInteger(point.size) }))}
          unit={unit}
        />
      </Disclosure>
    </section>
  );
}

/** Flagged curves first, and then the steepest. */
export function GrowthCharts({ curves, unit }: { curves: Growth[]; unit: Unit }) {
  const sorted = curves.toSorted(
    (a, b) =>
      verdicts[a.verdict].rank - verdicts[b.verdict].rank || b.headExponent - a.headExponent,
  );
  const [visibleCurves, moreButton] = useVisibleItems(sorted, 6, 24);
  return (
    <>
      <div class="grid curves">
        {visibleCurves.map((curve) => (
          <GrowthCard
            key={`${curve.target}/${curve.family}/${curve.name}`}
            curve={curve}
            unit={unit}
          />
        ))}
      </div>
      {moreButton}
    </>
  );
}

export function GrowthView({ report }: ReportContext) {
  const [search, target] = [getParameter("search"), getParameter("target")];
  const curves = report.growth.filter(
    (curve) =>
      (!target || curve.target === target) &&
      matchesSearch(`${curve.name} ${curve.family}`, search),
  );
  return (
    <>
      <Card
        title="Growth"
        lead="Cost against input size, both logarithmic. Flagged passes come first, then the steepest."
      >
        <div class="filters">
          <SearchFilter parameter="search" label="Search passes and families" />
          <SelectFilter
            parameter="target"
            label="Target"
            options={createOptions(
              report.growth.map((curve) => curve.target),
              "Every target",
            )}
          />
        </div>
      </Card>
      <GrowthCharts curves={curves} unit={getCostUnit(report)} />
    </>
  );
}
