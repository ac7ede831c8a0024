-- Error codes, skip reasons, build estimates, and the liveness of workers.

ALTER TABLE runs
  ADD error_code text NOT NULL DEFAULT 'ERROR_CODE_UNSPECIFIED',
  -- How many times the run's plan has been discarded.
  ADD restarts integer NOT NULL DEFAULT 0;
-- Earlier releases stored only the message.
UPDATE runs SET error_code = CASE
    WHEN error ~ '^the base does not (compile|link)' THEN 'ERROR_CODE_BASE_BUILD_FAILED'
    WHEN error ~ '^the head does not (compile|link)' THEN 'ERROR_CODE_HEAD_BUILD_FAILED'
    WHEN error ~ '^superseded by' THEN 'ERROR_CODE_SUPERSEDED'
    ELSE error_code END
WHERE error <> '';

ALTER TABLE omissions ADD skip_reason text NOT NULL DEFAULT 'SKIP_REASON_OTHER';
UPDATE omissions SET skip_reason = enumerator
FROM (VALUES
  ('SKIP_REASON_NO_LLC_COMMAND', 'the test does not run llc'),
  ('SKIP_REASON_UNSUPPORTED_TEST', 'the test does not apply to this build'),
  ('SKIP_REASON_OTHER_TARGET', 'its target is not being measured'),
  ('SKIP_REASON_INVALID_DIRECTIVE', 'a directive cannot be understood'),
  ('SKIP_REASON_FORBIDDEN_COMMAND', 'the RUN line is not allowed'),
  ('SKIP_REASON_MISSING_INPUT', 'an input is missing'),
  ('SKIP_REASON_PREPARATION_FAILED', 'a command that prepares the input fails'),
  ('SKIP_REASON_WORKERS_LOST', 'its workers were lost'),
  ('SKIP_REASON_ADDED_BY_BRANCH', 'added by the branch'),
  ('SKIP_REASON_INPUTS_DIFFER', 'each side needs its own version of the input'),
  ('SKIP_REASON_FAILS_ON_ONE_SIDE', 'fails on one side'),
  ('SKIP_REASON_FAILS_ON_BOTH_SIDES', 'fails on both sides'),
  ('SKIP_REASON_FAILS_AS_EXPECTED', 'fails as the test expects'),
  ('SKIP_REASON_MISSING_LAYOUTS', 'not measured under every layout'),
  ('SKIP_REASON_STARTS_THREAD', 'the compiler starts a thread'),
  ('SKIP_REASON_STARTS_PROCESS', 'the compiler starts a process'),
  ('SKIP_REASON_HANDLES_SIGNAL', 'the compiler handles a signal'),
  ('SKIP_REASON_UNWINDS_STACK', 'the compiler unwinds its stack'),
  ('SKIP_REASON_LOADS_CODE', 'the compiler loads code or remaps memory'),
  ('SKIP_REASON_UNSUPPORTED_INSTRUCTION', 'the compiler uses an instruction that cannot be translated'),
  ('SKIP_REASON_PROBE_CAPACITY', 'the compiler is too large for the probe'),
  ('SKIP_REASON_UNKNOWN_TIMER_LAYOUT', 'the compiler''s pass timers have an unknown layout'),
  ('SKIP_REASON_COUNTER_UNREADABLE', 'the hardware counter cannot be read'),
  ('SKIP_REASON_COUNTER_MULTIPLEXED', 'the hardware counter was multiplexed'),
  ('SKIP_REASON_SKIPS_EXIT_HANDLERS', 'the compiler exits without its exit handlers')
) AS known (enumerator, description)
WHERE reason = description;

ALTER TABLE tasks
  -- They take the task again only if no other worker can.
  ADD failed_workers text[] NOT NULL DEFAULT '{}',
  ADD last_failure text NOT NULL DEFAULT '',
  ADD estimated_units bigint NOT NULL DEFAULT 0,
  ADD estimated_seconds bigint NOT NULL DEFAULT 0;

ALTER TABLE blobs ADD evictable boolean NOT NULL DEFAULT false;

ALTER TABLE workers
  ADD environments text[] NOT NULL DEFAULT '{}',
  -- False from when its connection closes until its next call.
  ADD connected boolean NOT NULL DEFAULT true;

CREATE OR REPLACE VIEW fleet AS
SELECT id, name, coalesce(leased_tasks, 0) AS leased_tasks, start_time, environments
FROM workers LEFT JOIN (
  SELECT worker, count(*) AS leased_tasks FROM tasks
  WHERE state = 'leased' AND expire_time > now()
  GROUP BY worker) held ON worker = name
WHERE leased_tasks > 0 OR (connected AND seen_time > now() - interval '15 s');

CREATE OR REPLACE VIEW dashboard.runs AS
SELECT id AS run, head_label AS branch, submitter, repository, base_commit,
       head_commit, stage, split_part(error, E'\n', 1) AS error,
       background AS is_history, create_time, end_time, error_code
FROM runs;
