// What each view of a report is given.
import type { Unit } from "../format.ts";
import type { Report, Summary } from "../types.ts";

export interface ReportContext {
  report: Report;
  summary: Summary;
  /** Set if the coordinator has the run's diffs and cases. Otherwise only `report` has any. */
  servedRun?: `runs/${number}` | undefined;
}

export const getCostUnit = (report: Report): Unit =>
  report.environment?.counter === "COUNTER_CPU_TIME" ? "nanoseconds" : "instructions";

/** The suites in a comparison that names none: all but scaling, unless only that was timed. */
export function getPooledSuites(report: Report): string[] {
  const suites = report.suites.map(({ suite }) => suite);
  return suites.length > 1 ? suites.filter((suite) => suite !== "scaling") : suites;
}
