-- Statements on results and reports.

-- name: insert_result
INSERT INTO results VALUES ($1, $2);

-- name: read_result
SELECT result FROM results WHERE task_id = $1;

-- name: find_plan
SELECT id FROM tasks JOIN results ON task_id = id WHERE run_id = $1 AND kind = 'prepare';

-- name: find_measurements
SELECT id FROM tasks JOIN results ON task_id = id
WHERE run_id = $1 AND kind IN ('measure', 'confirm') AND priority <= $2
ORDER BY id;

-- name: find_next_measurement
SELECT id FROM tasks JOIN results ON task_id = id
WHERE run_id = $1 AND kind = 'measure' AND id >= $2
ORDER BY id LIMIT 1;

-- name: insert_diff
INSERT INTO diffs VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
ON CONFLICT (run_id, case_index) DO UPDATE
SET (kind, rank, first_pass, message, summary, texts) =
    (excluded.kind, excluded.rank, excluded.first_pass, excluded.message,
     excluded.summary, excluded.texts)
WHERE (excluded.rank, excluded.message COLLATE "C") < (diffs.rank, diffs.message);

-- name: select_diffs
-- The page after the case $5, and with each row the number that match, unless $9
-- has it. A row is left out once the page has passed $8 bytes as stored, but for
-- one to show that there are more.
WITH matching AS NOT MATERIALIZED (
  SELECT case_index, rank, target, case_name, summary, texts FROM diffs
  WHERE run_id = $1
    AND (cardinality($2::text[]) = 0 OR kind = ANY ($2))
    AND (cardinality($3::text[]) = 0 OR target = ANY ($3))
    AND ($4 = '' OR file ~ $4 OR case_name ~ $4)
    AND ($10 = '' OR case_name = $10)
    AND ($11 = '' OR strpos(lower(file || E'\n' || case_name COLLATE "default"), lower($11)) > 0)
), page AS (
  SELECT * FROM matching
  WHERE (rank, target, case_name) > (
    SELECT rank, target, case_name FROM diffs WHERE run_id = $1 AND case_index = $5
    UNION ALL SELECT -1, '', '' WHERE $5 < 0)
  ORDER BY rank, target, case_name LIMIT $6
), sized AS (
  SELECT case_index, rank, target, case_name, summary,
         CASE WHEN $7 THEN texts END AS texts,
         sum(length(summary) + CASE WHEN $7 THEN length(texts) ELSE 0 END) OVER (
           ORDER BY rank, target, case_name
           ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS earlier
  FROM page
)
SELECT case_index, summary, texts,
       coalesce(nullif($9::bigint, 0), (SELECT count(*) FROM matching)) AS total
FROM sized WHERE coalesce(earlier, 0) < $8 ORDER BY rank, target, case_name;

-- name: insert_omissions
INSERT INTO omissions
SELECT $1, * FROM unnest($2::integer[], $3::text[], $4::text[], $5::text[],
                         $6::text[], $7::boolean[], $8::text[])
ON CONFLICT DO NOTHING;

-- name: select_omissions
SELECT position, case_name, target, reason, detail, ran, skip_reason FROM omissions
WHERE run_id = $1 AND position > $2 ORDER BY position LIMIT $3;

-- name: write_report
INSERT INTO reports VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (run_id)
DO UPDATE SET partial = excluded.partial, report = excluded.report;

-- name: write_answer
UPDATE reports SET answer = $2, verdicts = $3 WHERE run_id = $1;

-- name: read_report
SELECT report FROM reports WHERE run_id = $1;

-- name: insert_pass_costs
INSERT INTO pass_costs
SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::float8[],
                         $6::float8[], $7::float8[], $8::float8[], $9::text[]);

-- name: insert_program_costs
INSERT INTO program_costs
SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::boolean[],
                         $6::float8[], $7::float8[], $8::text[]);
