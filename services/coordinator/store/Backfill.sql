-- Statements on rows that an earlier release wrote.

-- name: find_run_to_backfill
SELECT id FROM (SELECT greatest((SELECT max(id) FROM runs WHERE is_pushed IS NULL),
                                (SELECT max(run_id) FROM reports WHERE answer IS NULL)) AS id) newest
WHERE id IS NOT NULL;

-- name: backfill_run
UPDATE runs SET is_pushed = $2 WHERE id = $1
RETURNING (SELECT report FROM reports WHERE run_id = $1 AND answer IS NULL) AS report;
