-- Statements on runs.

-- name: describe_runs
-- $4 to $10 are the fields of RunFilter.
SELECT r.id, r.submission, r.submitter, r.error, r.error_code, r.answered_by, r.state,
       source.stage, source.rounds, source.pruned,
       extract(epoch FROM r.create_time) AS create_time,
       extract(epoch FROM r.end_time) AS end_time,
       reports.run_id IS NOT NULL AS has_report, reports.answer,
       coalesce(nullif(single.activity, ''), nullif(open.activity, ''), source.activity) AS activity,
       coalesce(single.done, source.done) AS done,
       coalesce(single.total, source.total) AS total,
       single.estimated_units, single.estimated_seconds, open.last_failure,
       CASE WHEN open.leased IS NOT false THEN 'WAIT_REASON_UNSPECIFIED'
            WHEN NOT EXISTS (SELECT FROM fleet) THEN 'WAIT_REASON_NO_WORKER'
            WHEN open.environment <> '' AND NOT EXISTS (
              SELECT FROM fleet WHERE open.environment = ANY (environments))
              THEN 'WAIT_REASON_ENVIRONMENT'
            ELSE 'WAIT_REASON_WORKERS_BUSY' END AS wait_reason,
       CASE WHEN r.state = 'RUN_STATE_QUEUED' THEN (
         SELECT count(*) FROM runs ahead JOIN tasks ON run_id = ahead.id
         WHERE ahead.end_time IS NULL AND kind = 'prepare' AND generation = 0
           AND (ahead.background, ahead.id) <= (source.background, source.id))
       END AS queue_position,
       -- The task that failed a run was attempted, and has no result.
       to_json(CASE WHEN r.stage = 'failed' THEN ARRAY(
         SELECT worker FROM tasks
         WHERE run_id = r.id AND priority > 0 AND worker IS NOT NULL
           AND (answered_generation = generation OR kind = 'prepare')
           AND NOT EXISTS (SELECT FROM results WHERE task_id = tasks.id)
         ORDER BY failures DESC, id LIMIT 1)
       ELSE open.workers END) AS workers,
       (SELECT id FROM runs other
        WHERE (head_label, submitter, repository) = (r.head_label, r.submitter, r.repository)
          AND head_label <> '' AND id < r.id ORDER BY id DESC LIMIT 1) AS previous_run,
       (SELECT id FROM runs other
        WHERE (head_label, submitter, repository) = (r.head_label, r.submitter, r.repository)
          AND head_label <> '' AND id > r.id ORDER BY id LIMIT 1) AS next_run
FROM (
  SELECT own.*, derived.state FROM runs own, LATERAL (
    SELECT 'RUN_STATE_' || CASE WHEN own.end_time IS NOT NULL THEN upper(own.stage) ELSE (
      SELECT CASE WHEN stage NOT IN ('preparing', 'planned') THEN 'MEASURING'
                  WHEN (SELECT bool_and(generation = 0) FROM tasks
                        WHERE run_id = runs.id AND kind = 'prepare') THEN 'QUEUED'
                  ELSE 'PREPARING' END
      FROM runs WHERE id = coalesce(own.answered_by, own.id)) END AS state) derived
  WHERE id BETWEEN $1 AND $2
    AND strpos(lower(head_label), lower($4)) > 0 AND strpos(lower(submitter), lower($5)) > 0
    AND (cardinality($6::text[]) = 0 OR derived.state = ANY ($6))
    AND (cardinality($7::text[]) = 0 OR (
      SELECT verdicts && $7 FROM reports WHERE run_id = coalesce(own.answered_by, own.id)))
    AND NOT ($8 AND background)
    AND (NOT $9 OR (is_pushed AND repository = ANY ($10::text[])))
  ORDER BY id DESC LIMIT $3) r
JOIN runs source ON source.id = coalesce(r.answered_by, r.id)
LEFT JOIN reports ON reports.run_id = source.id
-- These stages have a single task, whose heartbeats carry the progress.
LEFT JOIN tasks single ON single.run_id = source.id AND r.end_time IS NULL
  AND single.kind = CASE source.stage WHEN 'preparing' THEN 'prepare'
                                      WHEN 'confirming' THEN 'confirm' END
LEFT JOIN LATERAL (
  SELECT bool_or(state = 'leased') AS leased, max(environment) AS environment,
         max(last_failure) AS last_failure,
         max(activity) FILTER (WHERE state = 'leased') AS activity,
         array_agg(DISTINCT worker) FILTER (WHERE state = 'leased') AS workers
  FROM tasks WHERE run_id = source.id AND state <> 'closed' AND priority > 0
    AND r.end_time IS NULL) open ON true
ORDER BY r.id DESC;

-- name: read_run
SELECT r.stage, r.submission, source.id AS source, r.wakes, r.wakes_handled, r.rounds,
       r.restarts, source.pruned, r.error, r.error_code
FROM runs r JOIN runs source ON source.id = coalesce(r.answered_by, r.id)
WHERE r.id = $1;

-- name: lock_run
SELECT end_time IS NULL AS unfinished FROM runs WHERE id = $1 FOR NO KEY UPDATE;

-- name: end_run
UPDATE runs SET stage = $2, error = $3, error_code = $4, end_time = clock_timestamp(),
                answered_by = CASE WHEN $2 = 'succeeded' THEN answered_by END
WHERE id = $1 AND end_time IS NULL;

-- name: close_tasks_of_run
UPDATE tasks SET state = 'closed', spec = ''
WHERE run_id = $1 AND state <> 'closed' AND priority > 0;

-- name: mark_planned
UPDATE runs SET stage = 'planned', plan_key = $2, wakes = wakes + 1,
                activity = 'planning'
WHERE id = $1;

-- name: begin_round
UPDATE runs SET stage = $2, activity = $3, total = $4, done = 0,
                rounds = rounds + 1, answered_by = NULL
WHERE id = $1;

-- name: add_progress
UPDATE runs SET done = done + $2 WHERE id = $1;

-- name: forbid_reuse
UPDATE runs SET content_key = NULL, plan_key = NULL WHERE id = $1;

-- name: wake_if_drained
UPDATE runs SET wakes = wakes + 1
WHERE id = $1 AND NOT EXISTS (
  SELECT FROM tasks
  WHERE run_id = $1 AND state <> 'closed' AND priority BETWEEN 1 AND $2);

-- name: find_due_runs
SELECT r.id FROM runs r
WHERE r.end_time IS NULL AND (r.wakes > r.wakes_handled OR (
  SELECT end_time IS NOT NULL FROM runs WHERE id = r.answered_by))
ORDER BY r.id;

-- name: claim_run
SELECT WHERE pg_try_advisory_xact_lock($1::bigint);

-- name: mark_handled
UPDATE runs SET wakes_handled = $2 WHERE id = $1 AND restarts = $3 AND end_time IS NULL
RETURNING id;

-- name: reset_run
WITH no_tasks AS (DELETE FROM tasks WHERE run_id = $1 AND priority > 0),
     no_diffs AS (DELETE FROM diffs WHERE run_id = $1),
     no_omissions AS (DELETE FROM omissions WHERE run_id = $1),
     no_report AS (DELETE FROM reports WHERE run_id = $1)
UPDATE runs SET stage = 'preparing', answered_by = NULL, plan_key = NULL, rounds = 0,
                wakes_handled = wakes, activity = '', done = 0, total = 0,
                restarts = restarts + 1
WHERE id = $1;

-- name: find_stranded_runs
-- With no live worker at all, the one that returns may have the environment.
SELECT id FROM runs r
WHERE end_time IS NULL AND stage IN ('measuring', 'confirming') AND ($2::bigint = 0 OR id = $2)
  AND EXISTS (SELECT FROM fleet)
  AND (SELECT environment FROM tasks
       WHERE run_id = r.id AND state = 'queued' AND priority > 0 LIMIT 1) NOT IN (
    SELECT unnest(environments) FROM workers
    WHERE seen_time > now() - $1 * interval '1 ms' OR name IN (SELECT name FROM fleet))
  AND NOT EXISTS (SELECT FROM tasks WHERE run_id = r.id AND state = 'leased');

-- name: claim_announcement
-- A run is tried once a minute, for an hour after its end.
UPDATE runs SET announce_time = now() + interval '1 min'
WHERE id = (SELECT id FROM runs
            WHERE announce_time <= now() AND end_time > now() - interval '1 h'
              AND NOT background AND stage <> 'cancelled'
            ORDER BY end_time LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
RETURNING id;

-- name: mark_announced
UPDATE runs SET announce_time = NULL WHERE id = $1;

-- name: prune_runs
-- A run stays whole while a newer one is answered by it.
WITH old AS (
  UPDATE runs SET pruned = true, content_key = NULL, plan_key = NULL
  WHERE id IN (
    SELECT id FROM runs r
    WHERE NOT pruned AND end_time < now() - $1 * interval '1 day'
      AND NOT EXISTS (SELECT FROM runs WHERE answered_by = r.id AND
                      coalesce(end_time, now()) >= now() - $1 * interval '1 day')
    ORDER BY id LIMIT 20)
  RETURNING id
), no_tasks AS (DELETE FROM tasks WHERE run_id IN (SELECT id FROM old)),
   no_diffs AS (DELETE FROM diffs WHERE run_id IN (SELECT id FROM old)),
   no_omissions AS (DELETE FROM omissions WHERE run_id IN (SELECT id FROM old))
SELECT id FROM old;
