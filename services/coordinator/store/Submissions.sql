-- Statements on new runs, and on runs that share their work.

-- name: lock_submissions
SELECT pg_advisory_xact_lock(2, 0);

-- name: find_request
SELECT run_id, submission_digest FROM requests
WHERE submitter = $1 AND request_id = $2;

-- name: record_request
INSERT INTO requests VALUES ($1, $2, $3, $4);

-- name: insert_run
INSERT INTO runs (submitter, series, submission, repository, base_commit,
                  head_commit, head_label, content_key, background, is_pushed)
VALUES ($1, $2, $3, $4, $5, $6, $7, nullif($8, ''), $9, $10) RETURNING id;

-- name: find_own_equal_run
SELECT id FROM runs
WHERE content_key = $1 AND submitter = $2 AND series = $3 AND end_time IS NULL
ORDER BY id DESC LIMIT 1;

-- name: find_equal_content
-- The lock keeps the result from being cancelled or restarted meanwhile.
SELECT id, stage = 'succeeded' AS succeeded FROM runs
WHERE stage NOT IN ('failed', 'cancelled') AND answered_by IS NULL AND id IN (
  SELECT coalesce(other.answered_by, other.id)
  FROM runs own JOIN runs other USING (content_key)
  WHERE own.id = $1 AND other.id <> $1 AND other.stage NOT IN ('failed', 'cancelled'))
ORDER BY stage = 'succeeded' DESC, id DESC LIMIT 1 FOR NO KEY UPDATE;

-- name: find_equal_plan
SELECT other.id, other.stage = 'succeeded' AS succeeded
FROM runs own JOIN runs other USING (plan_key)
WHERE own.id = $1 AND other.answered_by IS NULL
  AND other.stage IN ('measuring', 'confirming', 'succeeded')
ORDER BY other.stage = 'succeeded' DESC, other.id DESC LIMIT 1;

-- name: find_queued_in_series
SELECT r.id FROM runs r
JOIN tasks t ON t.run_id = coalesce(r.answered_by, r.id) AND t.kind = 'prepare'
WHERE r.end_time IS NULL AND r.submitter = $1 AND r.series = $2 AND t.generation = 0
ORDER BY r.id;

-- name: follow_run
-- Its own followers move on with it, so that no run follows a follower.
UPDATE runs SET stage = 'following', answered_by = $2
WHERE id = $1 OR (answered_by = $1 AND end_time IS NULL);

-- name: lock_first_follower
SELECT id FROM runs WHERE answered_by = $1 AND end_time IS NULL
ORDER BY background, id LIMIT 1 FOR NO KEY UPDATE;

-- name: drop_prepare_task
DELETE FROM tasks WHERE run_id = $1 AND kind = 'prepare';

-- name: transfer_work
WITH moved_tasks AS (
  UPDATE tasks SET run_id = $2, submitter = (SELECT submitter FROM runs WHERE id = $2)
  WHERE run_id = $1 AND priority > 0
), moved_diffs AS (UPDATE diffs SET run_id = $2 WHERE run_id = $1),
   moved_omissions AS (UPDATE omissions SET run_id = $2 WHERE run_id = $1),
   moved_report AS (UPDATE reports SET run_id = $2 WHERE run_id = $1),
   other_followers AS (UPDATE runs SET answered_by = $2 WHERE answered_by = $1 AND id <> $2)
UPDATE runs successor
SET (stage, answered_by, plan_key, wakes, wakes_handled, rounds, activity, done, total) =
    (old.stage, NULL, old.plan_key, old.wakes, old.wakes_handled, old.rounds,
     old.activity, old.done, old.total),
    restarts = successor.restarts + 1,
    content_key = CASE WHEN old.plan_key IS NOT NULL OR old.stage = 'preparing'
                       THEN successor.content_key END
FROM runs old WHERE successor.id = $2 AND old.id = $1;
