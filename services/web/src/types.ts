// The protocol's messages, as the coordinator writes them in JSON.
import type { ChangedFileJson } from "#proto/change_coverage";
import type { DiffJson } from "#proto/diff";
import type { GetQueueResponseJson, ListWorkersResponseJson } from "#proto/fleet_service";
import type * as history from "#proto/history_service";
import type { ExplanationJson } from "#proto/measurement";
import type * as report from "#proto/report";
import type { RunJson } from "#proto/run";
import type * as runService from "#proto/run_service";
import type { SubmissionJson } from "#proto/submission";
import type * as summary from "#proto/summary";

/** The keys of singular messages. A timestamp or a duration is a string in JSON. */
type MessageKey<T> = {
  [Key in keyof T]-?: NonNullable<T[Key]> extends unknown[]
    ? never
    : NonNullable<T[Key]> extends object
      ? Key
      : Key & (`${string}Time` | "duration" | "longestWait" | "queuedWork");
}[keyof T];

/** The coordinator also writes default values, so only a message field can be absent. */
type Complete<T> = T extends (infer Item)[]
  ? Complete<Item>[]
  : T extends object
    ? { [Key in Exclude<keyof T, MessageKey<T>>]: Complete<NonNullable<T[Key]>> } & {
        [Key in MessageKey<T>]?: Complete<NonNullable<T[Key]>>;
      }
    : Exclude<T, "NaN" | "Infinity" | "-Infinity">;

export type CaseCost = Complete<report.CaseCostJson>;
export type ChangedFile = Complete<ChangedFileJson>;
export type Comparison = Complete<report.ComparisonJson>;
export type Diff = Complete<DiffJson>;
export type Explanation = Complete<ExplanationJson>;
export type Growth = Complete<report.GrowthJson>;
export type HistoryPoint = Complete<history.HistoryPointJson>;
export type Report = Complete<report.ReportJson>;
export type Run = Complete<RunJson>;
export type Series = Complete<history.SeriesJson>;
export type Submission = Complete<SubmissionJson>;
export type Summary = Complete<summary.SummaryJson>;
export type SummaryLine = Complete<summary.SummaryLineJson>;
export type SummarySection = Complete<summary.SummarySectionJson>;
export type Tone = summary.ToneJson;
export type Verdict = report.VerdictJson;

/** The response of each path under /api/v1/. */
export interface Responses {
  runs: Complete<runService.ListRunsResponseJson>;
  [run: `runs/${number}`]: Complete<runService.GetRunResponseJson>;
  [report: `runs/${number}/report`]: Complete<runService.GetReportResponseJson>;
  [summary: `runs/${number}/summary`]: Complete<runService.GetSummaryResponseJson>;
  [cases: `runs/${number}/cases`]: Complete<runService.ListCasesResponseJson>;
  [diffs: `runs/${number}/diffs`]: Complete<runService.ListDiffsResponseJson>;
  [explanations: `runs/${number}/explanations`]: Complete<runService.ListExplanationsResponseJson>;
  history: Complete<history.ListHistoryResponseJson>;
  steps: Complete<history.ListStepsResponseJson>;
  series: Complete<history.ListSeriesResponseJson>;
  workers: Complete<ListWorkersResponseJson>;
  queue: Complete<GetQueueResponseJson>;
}
