-- Statements on the queue.

-- name: insert_tasks
INSERT INTO tasks (run_id, submitter, kind, priority, environment, millis,
                   losses, spec)
SELECT $1, (SELECT submitter FROM runs WHERE id = $1), kind, priority,
       environment, millis, losses, spec
FROM unnest($2::text[], $3::smallint[], $4::text[], $5::bigint[],
            $6::integer[], $7::bytea[])
  WITH ORDINALITY AS given (kind, priority, environment, millis, losses, spec, n)
ORDER BY n RETURNING id;

-- name: lease_task
-- First what a client waits for. Then the oldest run of the submitter who holds
-- the fewest leases, with history last. The commit does not wait for the disk:
-- if it is lost, the task is only done twice, and still stored once.
UPDATE tasks SET state = 'leased', worker = $1::text, generation = generation + 1,
                 expire_time = clock_timestamp() + $3 * interval '1 ms'
WHERE id = coalesce(
  (SELECT id FROM tasks
   WHERE state = 'queued' AND priority = 0 AND ready_time <= now()
     AND environment = ANY ($2::text[])
   ORDER BY id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED),
  (SELECT next.id
   FROM (SELECT runs.id FROM runs
         LEFT JOIN (SELECT submitter, count(*) AS leases FROM tasks
                    WHERE state = 'leased' GROUP BY submitter) held
           USING (submitter)
         WHERE end_time IS NULL
         ORDER BY background AND NOT EXISTS (
                    SELECT FROM runs follower
                    WHERE follower.answered_by = runs.id AND NOT follower.background
                      AND follower.end_time IS NULL),
                  leases NULLS FIRST, runs.id) run,
        LATERAL (SELECT id FROM tasks
                 WHERE run_id = run.id AND state = 'queued'
                   AND ready_time <= now()
                   AND (environment = '' OR environment = ANY ($2::text[])
                        -- A build only prefers the environment that began it.
                        OR (kind IN ('prepare', 'build') AND NOT EXISTS (
                          SELECT FROM fleet WHERE environment = ANY (environments))))
                   -- A preparation waits for its build tasks. A worker has one
                   -- checkout, and runs one such task on all of its cores.
                   AND CASE kind
                     WHEN 'prepare' THEN NOT EXISTS (
                       SELECT FROM tasks other WHERE other.run_id = run.id
                         AND other.kind = 'build' AND other.state <> 'closed')
                     WHEN 'build' THEN NOT EXISTS (
                       SELECT FROM tasks other WHERE other.state = 'leased'
                         AND other.kind IN ('prepare', 'build') AND other.worker = $1::text)
                     ELSE true END
                   AND ($1::text <> ALL (failed_workers) OR NOT EXISTS (
                     SELECT FROM fleet WHERE name <> ALL (failed_workers)
                       AND (environment = '' OR environment = ANY (environments))))
                 ORDER BY priority, id
                 LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) next
   LIMIT 1))
RETURNING id, generation, run_id, spec,
          (SELECT submission FROM runs WHERE id = run_id) AS submission, submitter,
          set_config('synchronous_commit', 'off', true);

-- name: extend_lease
UPDATE tasks SET expire_time = clock_timestamp() + $3 * interval '1 ms',
                 activity = $4, done = $5, total = $6,
                 estimated_units = $7, estimated_seconds = $8
WHERE id = $1 AND generation = $2 AND state = 'leased'
  AND expire_time > clock_timestamp()
RETURNING set_config('synchronous_commit', 'off', true);

-- name: release_task
UPDATE tasks SET state = 'queued'
WHERE id = $1 AND generation = $2 AND state = 'leased';

-- name: release_all_tasks
-- No client is left to wait for an urgent task.
UPDATE tasks SET state = CASE priority WHEN 0 THEN 'closed' ELSE 'queued' END
WHERE state = 'leased' OR (state = 'queued' AND priority = 0);

-- name: read_task
SELECT run_id, spec, priority, millis, losses, failures, worker
FROM tasks WHERE id = $1;

-- name: lock_lease
SELECT run_id, answered_generation IS NOT DISTINCT FROM $2 AS answered,
       state = 'leased' AND generation = $2 AS current,
       coalesce(expire_time > clock_timestamp(), false) AS unexpired
FROM tasks WHERE id = $1 FOR NO KEY UPDATE;

-- name: mark_answered
UPDATE tasks SET answered_generation = generation WHERE id = $1;

-- name: record_failure
UPDATE tasks SET failed_workers = array_append(failed_workers, worker), last_failure = $2
WHERE id = $1
RETURNING EXISTS (SELECT FROM fleet WHERE name <> ALL (failed_workers)
                    AND (environment = '' OR environment = ANY (environments)))
  AS has_untried_worker;

-- name: requeue_task
UPDATE tasks SET state = 'queued', losses = $2, failures = $3,
                 ready_time = now() + $4 * interval '1 ms',
                 activity = '', done = 0, total = 0
WHERE id = $1;

-- name: close_task
UPDATE tasks SET state = 'closed', spec = '' WHERE id = $1;

-- name: is_queued
SELECT FROM tasks WHERE id = $1 AND state = 'queued';

-- name: delete_task
DELETE FROM tasks WHERE id = $1;

-- name: has_open_tasks
SELECT FROM tasks WHERE run_id = $1 AND state <> 'closed' AND priority > 0 LIMIT 1;

-- name: find_expired_leases
SELECT id, generation FROM tasks
WHERE state = 'leased' AND expire_time <= clock_timestamp();
