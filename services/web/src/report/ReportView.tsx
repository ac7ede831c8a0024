// The views of a report, for a served run and for the report file alike.
import type { FunctionComponent } from "preact";
import { Link } from "../components/basics.tsx";
import { createHref, getParameter } from "../router.ts";
import type { Report } from "../types.ts";
import type { ReportContext } from "./context.ts";
import { CoverageView } from "./CoverageView.tsx";
import { DiffsView } from "./DiffsView.tsx";
import { GrowthView } from "./GrowthView.tsx";
import { Overview } from "./Overview.tsx";
import { PassesView } from "./PassesView.tsx";
import { ProgramsView } from "./ProgramsView.tsx";
import { ScopeView } from "./ScopeView.tsx";
import { TotalsView } from "./TotalsView.tsx";

interface View {
  name: string;
  title: string;
  Component: FunctionComponent<ReportContext>;
  isEmpty?: (report: Report) => boolean;
}

const overview: View = { name: "", title: "Overview", Component: Overview };
const views: View[] = [
  overview,
  {
    name: "passes",
    title: "Passes",
    Component: PassesView,
    isEmpty: ({ passes }) => passes.length === 0,
  },
  {
    name: "totals",
    title: "Totals",
    Component: TotalsView,
    isEmpty: ({ suites }) => suites.length === 0,
  },
  {
    name: "growth",
    title: "Growth",
    Component: GrowthView,
    isEmpty: ({ growth }) => growth.length === 0,
  },
  {
    name: "programs",
    title: "Programs",
    Component: ProgramsView,
    isEmpty: (report) =>
      report.programs.length + report.statistics.length === 0 && !report.executionCoverage,
  },
  {
    name: "diffs",
    title: "Diffs",
    Component: DiffsView,
    isEmpty: ({ diffGroups }) => diffGroups.length === 0,
  },
  {
    name: "coverage",
    title: "Changed lines",
    Component: CoverageView,
    isEmpty: ({ changeCoverage }) => !changeCoverage?.files.length,
  },
  { name: "scope", title: "Scope", Component: ScopeView },
];

export function ReportView(context: ReportContext) {
  const current = views.find(({ name }) => name === getParameter("view")) ?? overview;
  return (
    <>
      <nav class="tabs" aria-label="Report">
        {views
          .filter((view) => view === current || !view.isEmpty?.(context.report))
          .map((view) => (
            <Link
              key={view.name}
              href={createHref({ view: view.name })}
              isCurrent={view === current}
            >
              {view.title}
            </Link>
          ))}
      </nav>
      {current !== overview && context.report.coverage?.sample && (
        <p class="notice tone-warning">These figures cover a sample of the cases.</p>
      )}
      <current.Component {...context} />
    </>
  );
}
