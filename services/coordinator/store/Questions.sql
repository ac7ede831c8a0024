-- Statements on explanations and reductions.

-- name: set_request_key
UPDATE tasks SET request_key = $2 WHERE id = $1;

-- name: find_request
SELECT id FROM tasks WHERE run_id = $1 AND kind IN ('explain', 'reduce') AND request_key = $2
ORDER BY id DESC LIMIT 1;

-- name: select_explanations
SELECT result FROM tasks JOIN results ON task_id = id
WHERE run_id = $1 AND kind = 'explain' AND request_key IS NOT NULL
ORDER BY id DESC LIMIT 50;

-- name: read_reduction
SELECT state, checkpoint, result FROM tasks LEFT JOIN results ON task_id = id
WHERE run_id = $1 AND id = $2 AND kind = 'reduce';

-- name: write_checkpoint
UPDATE tasks SET checkpoint = $3
WHERE id = $1 AND generation = $2 AND state = 'leased' AND kind = 'reduce';

-- name: move_checkpoint
WITH earlier AS (DELETE FROM tasks WHERE id = $1)
UPDATE tasks SET checkpoint = $3 WHERE id = $2;

-- name: count_open_reductions
SELECT count(*) FROM tasks WHERE run_id = $1 AND kind = 'reduce' AND state <> 'closed';

-- name: close_stranded_reductions
UPDATE tasks SET state = 'closed', spec = ''
WHERE state = 'queued' AND priority = 0 AND kind = 'reduce'
  AND ready_time < now() - interval '1 hour'
  AND environment NOT IN (SELECT unnest(environments) FROM fleet);
