// Whole programs: their compile time, code size and execution, and LLVM's statistics.
import { Card, Lines, Link } from "../components/basics.tsx";
import {
  createOptions,
  matchesSearch,
  SearchFilter,
  SelectFilter,
} from "../components/filters.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatCount, formatInteger, formatSignedPercent, type Unit } from "../format.ts";
import { pageData } from "../pageData.ts";
import { createHref, getParameter } from "../router.ts";
import type { Comparison, Report, SummaryLine } from "../types.ts";
import { getCostUnit, type ReportContext } from "./context.ts";
import { createProgramHref, getProgramName } from "./links.ts";
import { ComparisonTable, CostTable, HeatMap } from "./tables.tsx";

interface Metric {
  title: string;
  unit: Unit;
  programs: Comparison[];
  geomeans: Comparison[] | undefined;
}

function listMetrics(report: Report): [Metric, Metric, Metric] {
  const { compileTime, codeSize, execution } = report.programGeomeans ?? {};
  return [
    {
      title: "Compile time",
      unit: getCostUnit(report),
      programs: report.programs,
      geomeans: compileTime,
    },
    { title: "Code size", unit: "bytes", programs: report.programSizes, geomeans: codeSize },
    {
      title: "Run time of the generated code",
      unit: "instructions",
      programs: report.execution,
      geomeans: execution,
    },
  ];
}

function ProgramDetail({ report }: { report: Report }) {
  const [program, config, target] = [
    getParameter("program"),
    getParameter("config"),
    getParameter("target"),
  ];
  const isSelected = (entry: Comparison) =>
    getProgramName(entry) === program && entry.config === config && entry.target === target;
  const rows = listMetrics(report).flatMap(({ title, unit, programs }) =>
    programs
      .filter(isSelected)
      .map((comparison) => ({ label: `${title}, in ${unit}`, comparison, unit })),
  );
  const cases = report.programs.find(isSelected)?.topCases ?? [];
  const functions = report.execution.find(isSelected)?.functions ?? [];
  return (
    <>
      <Card
        title={`${program} ${config} on ${target}`}
        lead={rows.length > 0 ? "" : "This report has no such program."}
      >
        <ComparisonTable rows={rows} />
        <p class="links">
          <Link href={createHref({ view: "diffs", search: rows[0]?.comparison.name, target })}>
            Its diffs
          </Link>
          {pageData.site && (
            <Link href={createHref({ target, program, configuration: config }, "history")}>
              This program along main
            </Link>
          )}
        </p>
      </Card>
      {cases.length > 0 && (
        <Card title="Compile time by file" lead="The files that contribute most.">
          <CostTable
            subject="case"
            rows={cases.map((cost) => ({ ...cost, name: cost.caseName }))}
            unit={getCostUnit(report)}
          />
        </Card>
      )}
      {functions.length > 0 && (
        <Card
          title="Executed instructions by function"
          lead="The functions of the program that changed most."
        >
          <CostTable
            subject="function"
            rows={functions.map((cost) => ({ ...cost, name: cost.function }))}
            unit="instructions"
          />
        </Card>
      )}
    </>
  );
}

function MetricMap({ metric: { programs, geomeans = [], unit } }: { metric: Metric }) {
  const [search, config] = [getParameter("search"), getParameter("config")];
  const matching = [
    ...programs.filter(({ name }) => matchesSearch(name, search)),
    ...(search ? [] : geomeans.map((geomean) => ({ ...geomean, name: "" }))),
  ].filter((entry) => !config || entry.config === config);
  const groups = Map.groupBy(
    matching,
    (entry) => `${entry.name ? getProgramName(entry) : "Geometric mean"} ${entry.config}`,
  );
  const rows = [...groups].map(([label, comparisons]) => ({ label, comparisons }));
  return (
    <HeatMap
      subject="program"
      rows={rows}
      unit={unit}
      getHref={(entry) => (entry.name ? createProgramHref(entry) : undefined)}
    />
  );
}

function describeExecution({ executionCoverage: coverage }: Report): SummaryLine[] {
  if (!coverage) return [];
  const { executedCount, miscompiledCount, identicalCount, pendingCount } = coverage;
  const counts = `Executed: ${executedCount}. Miscompiled: ${miscompiledCount}. Not executed, as the code is identical: ${identicalCount}.`;
  return [
    {
      text: counts + (pendingCount ? ` Pending: ${pendingCount}.` : ""),
      tone: miscompiledCount ? "TONE_BAD" : "TONE_UNSPECIFIED",
    },
    ...coverage.notExecuted.map(({ target, reason, count, notApplicable }): SummaryLine => ({
      text: `Not executed on ${target}: ${reason} (${formatCount(count, "program")}).`,
      tone: notApplicable ? "TONE_QUIET" : "TONE_WARNING",
    })),
  ];
}

const statisticColumns: Column<Report["statistics"][number]>[] = [
  { title: "counter", kind: "name", render: ({ name }) => <code>{name}</code> },
  { title: "target", render: ({ target }) => target },
  { title: "base", kind: "numeric", render: ({ base }) => formatInteger(base) },
  { title: "head", kind: "numeric", render: ({ head }) => formatInteger(head) },
  {
    title: "change",
    kind: "numeric",
    render: ({ base, head }) =>
      Number(base) ? formatSignedPercent(100 * (Number(head) / Number(base) - 1)) : "new",
  },
];

export function ProgramsView({ report }: ReportContext) {
  if (getParameter("program")) return <ProgramDetail report={report} />;
  const [compileTime, codeSize, execution] = listMetrics(report);
  const search = getParameter("search");
  return (
    <>
      <div class="filters">
        <SearchFilter parameter="search" label="Search programs and counters" />
        <SelectFilter
          parameter="config"
          label="Configuration"
          options={createOptions(
            report.programs.map(({ config }) => config),
            "Every configuration",
          )}
        />
      </div>
      {[compileTime, codeSize]
        .filter(({ programs }) => programs.length > 0)
        .map((metric) => (
          <Card
            key={metric.title}
            title={metric.title}
            lead={`The head's ${metric.unit} over all targets, and their change on each target.`}
          >
            <MetricMap metric={metric} />
          </Card>
        ))}
      {report.executionCoverage && (
        <Card
          title={execution.title}
          lead="Instructions that each side's program executes. This is not compile time."
        >
          <Lines lines={describeExecution(report)} />
          {report.executionCoverage.miscompiledCount > 0 && (
            <Link href={createHref({ view: "diffs", kind: "DIFF_KIND_MISCOMPILE" })}>
              Open the miscompiles
            </Link>
          )}
          {execution.programs.length > 0 && <MetricMap metric={execution} />}
        </Card>
      )}
      {report.statistics.length > 0 && (
        <Card
          title="LLVM's statistics"
          lead={`The -stats counters that differ, summed over ${formatCount(report.statisticsCaseCount, "case")}.`}
        >
          <Table
            columns={statisticColumns}
            rows={report.statistics.filter(({ name }) => matchesSearch(name, search))}
            initialRowCount={20}
            emptyText="No counter matches."
          />
        </Card>
      )}
    </>
  );
}
