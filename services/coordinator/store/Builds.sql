-- Statements on builds that are spread over the workers, and on baselines.

-- name: count_workers
SELECT count(*) AS worker_count FROM fleet WHERE environments && $1::text[];

-- name: find_preparation
SELECT id FROM tasks WHERE run_id = $1 AND kind = 'prepare' AND state <> 'closed';

-- name: suspend_preparation
UPDATE tasks SET state = 'queued', spec = $2, environment = $3,
                 activity = $4, done = 0, total = $5
WHERE id = $1;

-- name: advance_preparation
UPDATE tasks SET spec = $2, done = least(done + $3, total) WHERE id = $1;

-- name: close_build_tasks
UPDATE tasks SET state = 'closed', spec = ''
WHERE run_id = $1 AND kind = 'build' AND state <> 'closed';

-- name: record_baseline
WITH expired AS (
  DELETE FROM baselines WHERE use_time < now() - interval '30 days' AND commit <> $1)
INSERT INTO baselines (commit, assertions, info) VALUES ($1, $2, $3)
ON CONFLICT (commit, assertions) DO UPDATE SET info = excluded.info, use_time = now();

-- name: find_recent_baselines
SELECT info FROM baselines ORDER BY use_time DESC LIMIT $1;
