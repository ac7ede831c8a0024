-- Adds 10,000 commits of main, each measured by a copy of run 1. Only the series
-- that the benchmark opens are copied, and every 500th commit is a change point.
INSERT INTO runs (submitter, series, submission, repository, base_commit, head_commit,
                  head_label, stage, end_time, background, is_pushed, announce_time)
SELECT 'history of main', '', submission, repository, '', '', 'main #' || n, stage, end_time,
       true, true, NULL
FROM runs, generate_series(2, 10001) n WHERE id = 1;

INSERT INTO reports SELECT n, partial, environment, recipe, report, answer, verdicts
FROM reports, generate_series(2, 10001) n WHERE run_id = 1;

INSERT INTO pass_costs
SELECT n, target, pass, suite, base, head,
       CASE WHEN n % 500 = 0 THEN 3 ELSE sin(n) / 100 END, 0.05,
       CASE WHEN n % 500 = 0 THEN 'VERDICT_SLOWER' ELSE 'VERDICT_UNCHANGED' END
FROM pass_costs, generate_series(2, 10001) n
WHERE run_id = 1 AND suite = '' AND (pass IN ('', 'Pass 1') OR n = 10001);

INSERT INTO commits
SELECT n, left(encode(sha256(n::text::bytea), 'hex'), 40),
       '[CodeGen] A subject line of a typical length, number ' || n, now()
FROM generate_series(1, 10001) n;

INSERT INTO spans (base, head, run_id, state)
SELECT n - 1, n, n, 'measured' FROM generate_series(2, 10001) n;

VACUUM ANALYZE;
