-- What the site filters and plots, and the commands given on pull requests.
-- A coordinator fills the NULLs of older rows from their packed columns.

-- Whether both sides are commits of the repository, with no patch.
ALTER TABLE runs ADD is_pushed boolean;
CREATE INDEX runs_to_backfill ON runs (id) WHERE is_pushed IS NULL;
-- Without the predicate, a plan made on a small table can scan all of it to find one id.
CREATE INDEX runs_by_branch ON runs (head_label, id) WHERE head_label <> '';

ALTER TABLE reports
  ADD answer bytea, -- packed RunAnswer
  ADD verdicts text[];
CREATE INDEX reports_to_backfill ON reports (run_id) WHERE answer IS NULL;

-- From final reports.
CREATE TABLE program_costs (
  run_id bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
  target text NOT NULL,
  program text NOT NULL,
  configuration text NOT NULL,
  -- The cost of running the generated code, and not of compiling it.
  executed boolean NOT NULL,
  change_percent double precision NOT NULL,
  margin_percent double precision NOT NULL,
  verdict text NOT NULL
);
CREATE INDEX program_costs_by_run ON program_costs (run_id);
CREATE INDEX program_costs_by_series
  ON program_costs (target, program, configuration, executed, run_id)
  INCLUDE (change_percent, margin_percent, verdict);

-- The same rows as before. Joining the commits last keeps the sorted rows narrow.
CREATE OR REPLACE VIEW series AS
SELECT run_id, c.id AS commit, position, subject, commit_time, commits,
       change_percent, margin_percent, verdict, target, pass, relative_cost
FROM (SELECT run_id, spans.head, spans.head - spans.base AS commits,
             change_percent, margin_percent, verdict, target, pass,
             exp(sum(CASE WHEN change_percent > -100 AND change_percent <> 100
                          THEN ln(1 + change_percent / 100) ELSE 0 END)
                 OVER (PARTITION BY target, pass ORDER BY spans.head)) AS relative_cost
      FROM spans JOIN pass_costs USING (run_id)
      WHERE state = 'measured' AND suite = '') points
JOIN commits c ON position = head;

CREATE VIEW program_series AS
SELECT chain.*, change_percent, margin_percent, verdict, target, program, configuration,
       executed,
       exp(sum(CASE WHEN change_percent > -100 THEN ln(1 + change_percent / 100) ELSE 0 END)
           OVER (PARTITION BY target, program, configuration, executed ORDER BY position))
         AS relative_cost
FROM chain JOIN program_costs USING (run_id);

-- One row for each /regbench comment. The key makes a redelivery a no-op.
CREATE TABLE pull_request_commands (
  comment_id bigint PRIMARY KEY,
  repository text NOT NULL, -- OWNER/NAME
  remote text NOT NULL,
  pull_number bigint NOT NULL,
  author text NOT NULL,
  command_line text NOT NULL,
  comment_time timestamptz NOT NULL,
  -- Identifies the reply if its creation was not acknowledged.
  marker uuid NOT NULL DEFAULT gen_random_uuid(),
  run_id bigint REFERENCES runs,
  rejection text NOT NULL DEFAULT '',
  reply_attempted boolean NOT NULL DEFAULT false,
  reply_id bigint,
  -- Keys of what the reply and the commit status last showed.
  reply_key text NOT NULL DEFAULT '',
  status_key text NOT NULL DEFAULT '',
  failure_count integer NOT NULL DEFAULT 0,
  -- When it is next processed. NULL once it is finished.
  due_time timestamptz DEFAULT now(),
  create_time timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX pull_request_commands_due ON pull_request_commands (due_time)
  WHERE due_time IS NOT NULL;
CREATE INDEX pull_request_commands_by_author ON pull_request_commands (author, create_time);
CREATE INDEX pull_request_commands_by_pull ON pull_request_commands (repository, pull_number);

-- One row: no coordinator calls GitHub before this time.
CREATE TABLE github_rate_limit (resume_time timestamptz NOT NULL);
INSERT INTO github_rate_limit VALUES (now());
