-- Statements on the commands of pull requests.

-- name: insert_command
WITH quota AS (
  SELECT count(*) < $8 AS available FROM pull_request_commands
  WHERE author = $5 AND comment_id <> $1 AND create_time > now() - interval '1 h'
), inserted AS (
  INSERT INTO pull_request_commands
    (comment_id, repository, remote, pull_number, author, command_line, comment_time)
  SELECT $1, $2, $3, $4, $5, $6, to_timestamp($7) FROM quota WHERE available
  ON CONFLICT DO NOTHING
)
SELECT FROM quota WHERE available;

-- name: claim_command
UPDATE pull_request_commands SET due_time = now() + interval '5 min'
WHERE comment_id = (
  SELECT comment_id FROM pull_request_commands
  WHERE due_time <= now() AND (SELECT resume_time <= now() FROM github_rate_limit)
  ORDER BY due_time LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
RETURNING *, extract(epoch FROM comment_time)::bigint AS epoch_seconds;

-- name: update_command
UPDATE pull_request_commands
SET run_id = nullif($2::bigint, 0), rejection = $3, reply_attempted = $4,
    reply_id = nullif($5::bigint, 0), reply_key = $6, status_key = $7, failure_count = $8
WHERE comment_id = $1;

-- name: schedule_command
UPDATE pull_request_commands SET due_time = CASE WHEN $2 THEN now() + $3 * interval '1 ms' END
WHERE comment_id = $1;

-- name: find_newer_command
SELECT FROM pull_request_commands own JOIN pull_request_commands newer USING (repository, pull_number)
WHERE own.comment_id = $1 AND newer.comment_id > $1
  AND (SELECT head_commit FROM runs WHERE id = newer.run_id) =
      (SELECT head_commit FROM runs WHERE id = own.run_id);

-- name: suspend_commands
UPDATE github_rate_limit SET resume_time = greatest(resume_time, now() + $1 * interval '1 ms');
