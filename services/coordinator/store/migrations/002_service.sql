-- History along main, the fleet, webhooks and retention.

ALTER TABLE runs
  -- Its tasks wait for all others.
  ADD background boolean NOT NULL DEFAULT false,
  ADD pruned boolean NOT NULL DEFAULT false,
  -- When the webhook may next be tried. NULL once it has been told.
  ADD announce_time timestamptz DEFAULT now();
UPDATE runs SET announce_time = NULL WHERE end_time IS NOT NULL;
CREATE INDEX runs_to_announce ON runs (end_time) WHERE announce_time IS NOT NULL;
CREATE INDEX runs_by_answer ON runs (answered_by) WHERE answered_by IS NOT NULL;

ALTER TABLE blobs ADD use_time timestamptz NOT NULL DEFAULT now();

-- A series is read from this index alone.
DROP INDEX pass_costs_by_pass;
CREATE INDEX pass_costs_by_series ON pass_costs (target, pass, run_id)
  INCLUDE (change_percent, margin_percent, verdict) WHERE suite = '';
CREATE INDEX pass_costs_flagged ON pass_costs (run_id)
  WHERE pass <> '' AND verdict IN ('VERDICT_SLOWER', 'VERDICT_FASTER');

-- The first-parent commits of main, from when it was first watched.
CREATE TABLE commits (
  position bigint PRIMARY KEY,
  id text NOT NULL,
  subject text NOT NULL,
  commit_time timestamptz NOT NULL,
  -- Runs that failed at this commit.
  failures integer NOT NULL DEFAULT 0,
  fail_time timestamptz
);

-- The measured spans form a chain. A span is split once both its halves are
-- measured.
CREATE TABLE spans (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  base bigint NOT NULL REFERENCES commits ON DELETE CASCADE,
  head bigint NOT NULL REFERENCES commits ON DELETE CASCADE,
  parent bigint REFERENCES spans ON DELETE SET NULL,
  run_id bigint NOT NULL REFERENCES runs,
  state text NOT NULL DEFAULT 'measuring'
    CHECK (state IN ('measuring', 'measured', 'split')),
  UNIQUE (base, head)
);
CREATE INDEX spans_by_head ON spans (head);
CREATE INDEX spans_by_parent ON spans (parent);
CREATE INDEX spans_measuring ON spans (id) WHERE state = 'measuring';
CREATE INDEX spans_wide ON spans (id) WHERE state = 'measured' AND head - base > 1;

CREATE TABLE workers (
  name text COLLATE "C" PRIMARY KEY,
  id bigint GENERATED ALWAYS AS IDENTITY,
  start_time timestamptz NOT NULL DEFAULT now(),
  seen_time timestamptz NOT NULL DEFAULT now()
);
