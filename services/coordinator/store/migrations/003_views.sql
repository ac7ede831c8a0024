-- What dashboards and the query API read. docs/dashboards.md describes each.

CREATE SCHEMA dashboard;

CREATE FUNCTION dashboard.word(enumerator text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN replace(lower(regexp_replace(enumerator, '^(VERDICT|DIFF_KIND)_', '')), '_', ' ');

CREATE VIEW dashboard.runs AS
SELECT id AS run, head_label AS branch, submitter, repository, base_commit,
       head_commit, stage, split_part(error, E'\n', 1) AS error,
       background AS is_history, create_time, end_time
FROM runs;

CREATE VIEW dashboard.costs AS
SELECT r.id AS run, target, pass, suite, base, head, change_percent,
       margin_percent, dashboard.word(verdict) AS verdict
FROM runs r JOIN pass_costs ON run_id = coalesce(r.answered_by, r.id);

CREATE VIEW dashboard.diffs AS
SELECT r.id AS run, case_name, file, target, dashboard.word(kind) AS kind, rank,
       first_pass, message
FROM runs r JOIN diffs ON run_id = coalesce(r.answered_by, r.id);

CREATE VIEW chain AS
SELECT run_id, c.id AS commit, position, subject, commit_time,
       head - base AS commits
FROM spans JOIN commits c ON position = head WHERE state = 'measured';

-- A pass that appears or goes has no ratio, and leaves its series where it was.
CREATE VIEW series AS
SELECT chain.*, change_percent, margin_percent, verdict, target, pass,
       exp(sum(CASE WHEN change_percent > -100 AND change_percent <> 100
                    THEN ln(1 + change_percent / 100) ELSE 0 END)
           OVER (PARTITION BY target, pass ORDER BY position)) AS relative_cost
FROM chain JOIN pass_costs USING (run_id) WHERE suite = '';

CREATE VIEW steps AS
SELECT chain.*, change_percent, margin_percent, verdict, target, pass, suite
FROM chain JOIN pass_costs USING (run_id)
WHERE pass <> '' AND verdict IN ('VERDICT_SLOWER', 'VERDICT_FASTER');

CREATE VIEW dashboard.history AS
SELECT run_id AS run, commit, position, subject, commit_time, commits, target,
       pass, change_percent, margin_percent, dashboard.word(verdict) AS verdict,
       relative_cost
FROM series;

CREATE VIEW dashboard.steps AS
SELECT run_id AS run, commit, position, subject, commit_time, commits, target,
       pass, suite, change_percent, margin_percent,
       dashboard.word(verdict) AS verdict
FROM steps;

CREATE VIEW fleet AS
SELECT id, name, coalesce(leased_tasks, 0) AS leased_tasks, start_time
FROM workers LEFT JOIN (
  SELECT worker, count(*) AS leased_tasks FROM tasks WHERE state = 'leased'
  GROUP BY worker) held ON worker = name
WHERE leased_tasks > 0 OR seen_time > now() - interval '90 s';

CREATE VIEW dashboard.workers AS
SELECT name AS worker, leased_tasks, start_time FROM fleet;
