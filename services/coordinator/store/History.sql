-- Statements on the history of main.

-- name: claim_history
SELECT WHERE pg_try_advisory_xact_lock(4, 0);

-- name: lock_history
SELECT pg_advisory_xact_lock(4, 0);

-- name: find_commit
SELECT FROM commits WHERE id = $1;

-- name: find_oldest_commit
SELECT position FROM commits ORDER BY position LIMIT 1;

-- name: drop_rewritten_commits
-- $2 holds the ids of main from position $1 on.
DELETE FROM commits WHERE position >= $1::bigint
  AND id IS DISTINCT FROM ($2::text[])[position - $1::bigint + 1];

-- name: insert_commits
INSERT INTO commits (position, id, subject, commit_time)
SELECT $1::bigint + n - 1, id, subject, to_timestamp(seconds)
FROM unnest($2::text[], $4::text[], $3::bigint[])
  WITH ORDINALITY AS given (id, subject, seconds, n)
ON CONFLICT DO NOTHING;

-- name: settle_spans
-- The spans of one parent, or the newest span, once all their runs have ended.
-- A failure is laid on the commit that had not been built before.
WITH open AS (
  SELECT s.*, r.stage, r.error_code, coalesce(r.answered_by, r.id) AS source,
         bool_and(r.end_time IS NOT NULL) OVER kin AS ended,
         bool_and(r.stage = 'succeeded') OVER kin AS succeeded,
         min(s.head) OVER kin AS newcomer
  FROM spans s JOIN runs r ON r.id = run_id WHERE state = 'measuring'
  WINDOW kin AS (PARTITION BY parent)
), measured AS (
  UPDATE spans SET state = 'measured', run_id = source
  FROM open WHERE open.id = spans.id AND succeeded
), split AS (
  UPDATE spans SET state = 'split'
  WHERE id IN (SELECT parent FROM open WHERE succeeded)
), dropped AS (
  DELETE FROM spans WHERE id IN (SELECT id FROM open WHERE ended AND NOT succeeded)
)
UPDATE commits SET failures = failures + 1, fail_time = now()
WHERE position IN (
  SELECT CASE WHEN error_code = 'ERROR_CODE_BASE_BUILD_FAILED'
                   AND NOT EXISTS (SELECT FROM chain)
              THEN base ELSE newcomer END
  FROM open WHERE ended AND NOT succeeded);

-- name: find_spans_to_measure
-- From the end of the chain to the newest commit, and the two halves of each
-- span with a step. A commit that failed is tried three times, an hour apart.
WITH usable AS NOT MATERIALIZED (
  SELECT position FROM commits
  WHERE failures = 0 OR (failures < 3 AND fail_time < now() - interval '1 h')
), wanted (base, head, parent) AS (
  SELECT coalesce((SELECT max(head) FROM spans),
                  (SELECT min(position) FROM usable)),
         (SELECT max(position) FROM usable), NULL::bigint
  WHERE NOT EXISTS (SELECT FROM spans WHERE state = 'measuring' AND parent IS NULL)
  UNION ALL
  SELECT half.base, half.head, s.id
  FROM spans s,
       LATERAL (SELECT position FROM usable
                WHERE position > s.base AND position < s.head
                ORDER BY abs(2 * position - s.base - s.head), position
                LIMIT 1) middle,
       LATERAL (VALUES (s.base, position), (position, s.head)) half (base, head)
  WHERE state = 'measured' AND s.head - s.base > 1
    AND NOT EXISTS (SELECT FROM spans WHERE parent = s.id)
    AND EXISTS (SELECT FROM pass_costs
                WHERE run_id = s.run_id AND pass <> ''
                  AND verdict IN ('VERDICT_SLOWER', 'VERDICT_FASTER'))
)
SELECT base, head, parent, b.id AS base_commit, h.id AS head_commit
FROM wanted JOIN commits b ON b.position = base JOIN commits h ON h.position = head
WHERE base < head;

-- name: insert_span
INSERT INTO spans (base, head, parent, run_id)
VALUES ($1, $2, nullif($3::bigint, 0), $4);

-- name: select_history
SELECT run_id, commit, position, subject,
       date_part('epoch', commit_time)::bigint AS commit_time, commits,
       change_percent, margin_percent, verdict, relative_cost
FROM series WHERE target = $1 AND pass = $4 AND position > $2
ORDER BY position LIMIT $3;

-- name: select_program_history
SELECT run_id, commit, position, subject,
       date_part('epoch', commit_time)::bigint AS commit_time, commits,
       change_percent, margin_percent, verdict, relative_cost
FROM program_series
WHERE (target, program, configuration, executed) = ($1, $4, $5, $6) AND position > $2
ORDER BY position LIMIT $3;

-- name: select_series
-- A program is executed only in the spans that change its code.
WITH recent AS (SELECT run_id, head FROM spans WHERE state = 'measured' ORDER BY head DESC LIMIT 200),
     newest AS (SELECT run_id FROM recent ORDER BY head DESC LIMIT 1)
SELECT target, pass, '' AS program, '' AS configuration, false AS executed
FROM pass_costs WHERE run_id = (TABLE newest) AND suite = ''
UNION
SELECT target, '', program, configuration, executed
FROM program_costs
WHERE run_id = ANY (ARRAY(SELECT run_id FROM recent)) AND (executed OR run_id = (TABLE newest))
ORDER BY target, executed, program, configuration, pass;

-- name: select_steps
-- A key is a position times 2^20, less the step's number within its span.
SELECT * FROM (
  SELECT run_id, commit, position, subject,
         extract(epoch FROM commit_time) AS commit_time, commits,
         change_percent, margin_percent, verdict, target, pass, suite,
         (position << 20) - row_number() OVER (
           PARTITION BY position
           ORDER BY abs(change_percent) DESC, target, pass, suite) AS key
  FROM steps) numbered
WHERE key < $1 ORDER BY key DESC LIMIT $2;

-- name: count_recent_regressions
SELECT count(DISTINCT run_id) FROM steps JOIN runs ON id = run_id
WHERE verdict = 'VERDICT_SLOWER' AND end_time > now() - interval '1 day';
