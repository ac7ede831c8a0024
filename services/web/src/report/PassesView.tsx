// The heat map of passes by target.
import { Card } from "../components/basics.tsx";
import {
  createOptions,
  matchesSearch,
  SearchFilter,
  SelectFilter,
} from "../components/filters.tsx";
import { createHref, getParameter } from "../router.ts";
import type { Comparison } from "../types.ts";
import { verdicts } from "../verdicts.ts";
import { getCostUnit, type ReportContext } from "./context.ts";
import { getPassParameters } from "./links.ts";
import { PassDetail } from "./PassDetail.tsx";
import { HeatMap, type HeatRow, sumHeadCost } from "./tables.tsx";

const findMaximum = (row: HeatRow, getValue: (pass: Comparison) => number) =>
  Math.max(...row.comparisons.map(getValue));

/** Rows are sorted by descending key, and then by name. */
const orders: { name: string; label: string; getKey: (row: HeatRow) => number }[] = [
  {
    name: "",
    label: "Verdict, then cost",
    getKey: (row) =>
      100 * findMaximum(row, ({ verdict }) => -verdicts[verdict].rank) +
      Math.log1p(sumHeadCost(row)),
  },
  {
    name: "change",
    label: "Relative change",
    getKey: (row) => findMaximum(row, (pass) => Math.abs(pass.changePercent)),
  },
  {
    name: "difference",
    label: "Absolute change",
    getKey: (row) => findMaximum(row, (pass) => Math.abs(pass.head - pass.base)),
  },
  { name: "cost", label: "Cost", getKey: sumHeadCost },
  { name: "name", label: "Name", getKey: () => 0 },
];

const verdictOptions = createOptions(
  Object.values(verdicts).map(({ label }) => label),
  "Any verdict",
);

const getPassLabel = ({ name, baseName, suite }: Comparison) =>
  name + (baseName && ` (was ${baseName})`) + (suite && `, in ${suite}`);

function selectRows(passes: Comparison[]): HeatRow[] {
  const [search, target, verdict, sort] = ["search", "target", "verdict", "sort"].map(getParameter);
  const getKey = orders.find(({ name }) => name === sort)?.getKey ?? (() => 0);
  const matching = passes.filter(
    (pass) =>
      (!target || pass.target === target) && matchesSearch(getPassLabel(pass), search ?? ""),
  );
  return [...Map.groupBy(matching, getPassLabel)]
    .map(([label, comparisons]) => ({ label, comparisons }))
    .filter(
      (row) => !verdict || row.comparisons.some((pass) => verdicts[pass.verdict].label === verdict),
    )
    .sort((a, b) => getKey(b) - getKey(a) || a.label.localeCompare(b.label));
}

export function PassesView(context: ReportContext) {
  if (getParameter("pass")) return <PassDetail {...context} />;
  const { passes } = context.report;
  const unit = getCostUnit(context.report);
  return (
    <Card
      title="Passes"
      lead={`The head's cost of each pass in ${unit} over the targets shown, and its change on each target. A cell opens the pass and its cases.`}
    >
      <div class="filters">
        <SearchFilter parameter="search" label="Search passes" />
        <SelectFilter
          parameter="target"
          label="Target"
          options={createOptions(
            passes.map(({ target }) => target),
            "Every target",
          )}
        />
        <SelectFilter parameter="verdict" label="Verdict" options={verdictOptions} />
        <SelectFilter
          parameter="sort"
          label="Sort by"
          options={orders.map(({ name, label }) => [name, label])}
        />
      </div>
      <HeatMap
        subject="pass"
        rows={selectRows(passes)}
        unit={unit}
        getHref={(pass) => createHref(getPassParameters(pass))}
      />
    </Card>
  );
}
