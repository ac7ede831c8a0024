// The progress of an unfinished run, or why a run did not succeed.
import { Card } from "../components/basics.tsx";
import { formatCommand, formatCount, formatDuration, getRunNumber } from "../format.ts";
import { pageData } from "../pageData.ts";
import type { Run } from "../types.ts";
import { describeActivity, getOverallFraction, phases } from "./progress.ts";

function RunProgress({ run }: { run: Run }) {
  const currentIndex = phases.findIndex(({ phase }) => phase === run.phase);
  const estimate = run.progress?.buildEstimate;
  return (
    <section class="card" aria-label="Progress">
      <ol class="phases">
        {phases.map(({ label }, index) => (
          <li
            key={label}
            class={index < currentIndex ? "done" : undefined}
            aria-current={index === currentIndex ? "step" : undefined}
          >
            {label}
          </li>
        ))}
      </ol>
      <progress aria-label="Overall progress" value={getOverallFraction(run)} />
      <p role="status">{describeActivity(run)}</p>
      {estimate && (
        <p class="lead">
          The build has {formatCount(estimate.unitCount, "file")} to compile, which takes about{" "}
          {formatDuration(estimate.duration)}.
        </p>
      )}
      {run.workers.length > 0 && (
        <p class="lead">
          On{" "}
          {run.workers.length > 3
            ? formatCount(run.workers.length, "worker")
            : run.workers.join(", ")}
        </p>
      )}
      {run.retryCause && (
        <p class="tone-warning">A task is being retried. It failed on {run.retryCause}</p>
      )}
    </section>
  );
}

function RunFailure({ run }: { run: Run }) {
  const [cause, ...logLines] = run.error.split("\n");
  const isFailed = run.state === "RUN_STATE_FAILED";
  const isSubmissionFault =
    run.errorCode === "ERROR_CODE_INVALID_SUBMISSION" ||
    run.errorCode === "ERROR_CODE_HEAD_BUILD_FAILED";
  return (
    <Card title={isFailed ? "The run failed" : "The run was cancelled"}>
      {cause && <p class={isFailed ? "tone-bad" : undefined}>{cause}</p>}
      {run.workers.length > 0 && <p>Worker: {run.workers.join(", ")}</p>}
      {logLines.length > 0 && <pre>{logLines.join("\n")}</pre>}
      <p>
        {isSubmissionFault
          ? "Fix the cause and submit again. To retry it unchanged:"
          : "To retry it:"}
      </p>
      <pre>
        {formatCommand(["retry", getRunNumber(run.name)], pageData.site?.locationFlags ?? "")}
      </pre>
    </Card>
  );
}

export function RunStatus({ run }: { run: Run }) {
  if (run.state === "RUN_STATE_SUCCEEDED") return null;
  return run.endTime ? <RunFailure run={run} /> : <RunProgress run={run} />;
}
