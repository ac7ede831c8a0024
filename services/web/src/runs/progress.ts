// The state and progress of a run, in words and as one fraction.
import type { RunPhaseJson, RunStateJson, WaitReasonJson } from "#proto/run";
import type { Run, Tone } from "../types.ts";

export const runStates: Record<RunStateJson, { label: string; tone: Tone }> = {
  RUN_STATE_UNSPECIFIED: { label: "", tone: "TONE_QUIET" },
  RUN_STATE_QUEUED: { label: "queued", tone: "TONE_WARNING" },
  RUN_STATE_PREPARING: { label: "building", tone: "TONE_WARNING" },
  RUN_STATE_MEASURING: { label: "measuring", tone: "TONE_WARNING" },
  RUN_STATE_SUCCEEDED: { label: "finished", tone: "TONE_QUIET" },
  RUN_STATE_FAILED: { label: "failed", tone: "TONE_BAD" },
  RUN_STATE_CANCELLED: { label: "cancelled", tone: "TONE_QUIET" },
};

export const phases: { phase: RunPhaseJson; label: string }[] = [
  { phase: "RUN_PHASE_QUEUED", label: "Queued" },
  { phase: "RUN_PHASE_BUILDING", label: "Building" },
  { phase: "RUN_PHASE_MEASURING", label: "Measuring" },
  { phase: "RUN_PHASE_REPEATING", label: "Repeats and execution" },
  { phase: "RUN_PHASE_CONFIRMING", label: "Native timing" },
];

const waitReasons: Record<WaitReasonJson, string> = {
  WAIT_REASON_UNSPECIFIED: "",
  WAIT_REASON_NO_WORKER: "No worker is connected.",
  WAIT_REASON_WORKERS_BUSY: "Waiting for a free worker.",
  WAIT_REASON_ENVIRONMENT: "Waiting for a worker with the environment that prepared the run.",
};

/** What an unfinished run is doing or waiting for. */
export function describeActivity({ phase, queuePosition, progress, waitReason }: Run): string {
  const activity = progress?.activity ?? "";
  const hasStepCount = phase === "RUN_PHASE_BUILDING" && Number(progress?.total) > 0;
  const status =
    phase === "RUN_PHASE_QUEUED"
      ? `Position ${queuePosition} in the queue`
      : activity.charAt(0).toUpperCase() +
        activity.slice(1) +
        (hasStepCount ? ` (${progress?.done ?? ""} of ${progress?.total ?? ""})` : "");
  return `${status}. ${waitReasons[waitReason]}`.trim();
}

/**
 * From 0 to 1, and never less than earlier in the run. `progress.done` restarts with each activity, so
 * each phase has a fixed interval, and each round of repeats has half of what the last one left.
 */
export function getOverallFraction({
  phase,
  repeatRound,
  progress,
}: Pick<Run, "phase" | "repeatRound" | "progress">): number {
  const fraction = Math.min(1, Number(progress?.done) / Number(progress?.total) || 0);
  switch (phase) {
    case "RUN_PHASE_BUILDING":
      return 0.05;
    case "RUN_PHASE_MEASURING":
      return 0.2 + 0.55 * fraction;
    case "RUN_PHASE_REPEATING":
      return 0.95 - (0.2 * (2 - fraction)) / 2 ** repeatRound;
    case "RUN_PHASE_CONFIRMING":
      return 0.96;
    default:
      return 0;
  }
}
