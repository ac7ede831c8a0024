// One pass on one target, with its cases and its growth.
import { fetchPages } from "../api.ts";
import { Card, Link, LoadStatus } from "../components/basics.tsx";
import { matchesSearch, SearchFilter } from "../components/filters.tsx";
import { formatCommand, formatCount, getRunNumber } from "../format.ts";
import { pageData } from "../pageData.ts";
import { createHref, getParameter } from "../router.ts";
import type { Comparison } from "../types.ts";
import { useResource } from "../useResource.ts";
import { getCostUnit, getPooledSuites, type ReportContext } from "./context.ts";
import { Explanations } from "./Explanations.tsx";
import { GrowthCharts } from "./GrowthView.tsx";
import { getPassParameters } from "./links.ts";
import { ComparisonTable, type CostRow, CostTable } from "./tables.tsx";

function PassCases({ report, servedRun, pass }: ReportContext & { pass: Comparison }) {
  const suites = pass.suite ? [pass.suite] : getPooledSuites(report);
  const resource = useResource<{ rows: CostRow[]; isComplete: boolean }>(
    [servedRun, report.partial, pass.name, pass.target, suites],
    async (signal, publish) => {
      // The top cases come first, so they are shown while the other pages load.
      const rows = new Map(
        pass.topCases.map(({ caseName: name, base, head }) => [name, { name, base, head }]),
      );
      if (!servedRun) return { rows: [...rows.values()], isComplete: true };
      // Each side has the cost of a renamed pass under its own name.
      const queries = pass.baseName
        ? ([
            [pass.name, ["head"]],
            [pass.baseName, ["base"]],
          ] as const)
        : ([[pass.name, ["base", "head"]]] as const);
      for (const [passName, sides] of queries)
        for await (const page of fetchPages(
          `${servedRun}/cases`,
          { pass: passName, target: pass.target, suites },
          signal,
        )) {
          for (const cost of page.cases) {
            const row = rows.get(cost.caseName) ?? { name: cost.caseName, base: 0, head: 0 };
            for (const side of sides) row[side] = cost[side];
            rows.set(row.name, row);
          }
          publish({ rows: [...rows.values()], isComplete: false });
        }
      return { rows: [...rows.values()], isComplete: true };
    },
  );
  const { data } = resource;
  const search = getParameter("search");
  const lead = servedRun
    ? data &&
      `${formatCount(data.rows.length, "case")}${data.isComplete ? ", under the first layout." : " so far…"}`
    : "This report has only the cases that contribute most to a flagged pass.";
  return (
    <Card title="Cases" lead={lead}>
      <div class="filters">
        <SearchFilter parameter="search" label="Search cases" />
      </div>
      <LoadStatus resource={resource} />
      {data && (
        <CostTable
          subject="case"
          rows={data.rows.filter(({ name }) => matchesSearch(name, search))}
          unit={getCostUnit(report)}
        />
      )}
    </Card>
  );
}

export function PassDetail(context: ReportContext) {
  const { report, summary } = context;
  const [name, target, suite] = [
    getParameter("pass"),
    getParameter("target"),
    getParameter("suite"),
  ];
  const everywhere = report.passes.filter((candidate) => candidate.name === name);
  const onTarget = everywhere.filter((candidate) => candidate.target === target);
  const pass =
    onTarget.find((candidate) => candidate.suite === suite) ?? (suite ? undefined : onTarget[0]);
  if (!pass)
    return (
      <p class="notice tone-warning">
        This report has no pass {name} on {target}.
      </p>
    );

  const unit = getCostUnit(report);
  const createRow = (comparison: Comparison) => {
    const label = `${comparison.target} ${comparison.suite}`.trim();
    const href = createHref(getPassParameters(comparison));
    return {
      comparison,
      unit,
      label: comparison === pass ? label : <Link href={href}>{label}</Link>,
    };
  };
  const facts = [
    `Cost in ${unit}, under up to ${formatCount(pass.layouts, "layout")}.`,
    pass.executesChange && "It executes a changed line.",
    pass.baseName && `The base names it ${pass.baseName}.`,
  ];
  const explain = ["explain", getRunNumber(report.run), "--pass", name, "--target", target];
  return (
    <>
      <Card title={`${name} on ${target}`} lead={facts.filter(Boolean).join(" ")}>
        <ComparisonTable rows={[createRow(pass)]} />
        <p class="lead">This command names the lines that cost, and adds a flame graph here:</p>
        <pre>{formatCommand(explain, summary.locationFlags)}</pre>
        {pageData.site && (
          <Link href={createHref({ target, pass: name }, "history")}>This pass along main</Link>
        )}
      </Card>
      <Explanations {...context} pass={pass} />
      <PassCases {...context} pass={pass} />
      <GrowthCharts
        curves={report.growth.filter((curve) => curve.name === name && curve.target === target)}
        unit={unit}
      />
      {everywhere.length > 1 && (
        <Card title="Other targets and suites">
          <ComparisonTable rows={everywhere.filter((other) => other !== pass).map(createRow)} />
        </Card>
      )}
    </>
  );
}
