-- Runs, their queue of tasks, and their results. A "packed" column holds a
-- message of the protocol in one zstd frame.

CREATE TABLE runs (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  submitter text NOT NULL,
  series text NOT NULL,
  submission bytea NOT NULL, -- packed Submission
  repository text NOT NULL,
  base_commit text NOT NULL,
  head_commit text NOT NULL,
  head_label text NOT NULL,
  -- Runs with an equal key have equal results. NULL: not to be reused.
  content_key text,
  plan_key text,
  answered_by bigint REFERENCES runs,
  stage text NOT NULL DEFAULT 'preparing' CHECK (stage IN (
    'preparing', 'planned', 'following', 'measuring', 'confirming',
    'succeeded', 'failed', 'cancelled')),
  -- The run is due to be advanced while wakes > wakes_handled.
  wakes integer NOT NULL DEFAULT 0,
  wakes_handled integer NOT NULL DEFAULT 0,
  rounds integer NOT NULL DEFAULT 0,
  activity text NOT NULL DEFAULT '',
  done bigint NOT NULL DEFAULT 0,
  total bigint NOT NULL DEFAULT 0,
  error text NOT NULL DEFAULT '',
  create_time timestamptz NOT NULL DEFAULT now(),
  end_time timestamptz
);
CREATE INDEX runs_unfinished ON runs (id) WHERE end_time IS NULL;
CREATE INDEX runs_by_content ON runs (content_key);
CREATE INDEX runs_by_plan ON runs (plan_key);

CREATE TABLE requests (
  submitter text,
  request_id text,
  submission_digest text NOT NULL,
  run_id bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
  PRIMARY KEY (submitter, request_id)
);

CREATE TABLE tasks (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  run_id bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
  submitter text NOT NULL,
  kind text NOT NULL CHECK (kind IN (
    'prepare', 'measure', 'confirm', 'explain', 'reproduce')),
  -- 0: a client is waiting. 1: the sample for an early report. 2: the rest.
  priority smallint NOT NULL,
  environment text NOT NULL, -- empty for any
  millis bigint NOT NULL,
  spec bytea NOT NULL, -- packed Task, emptied when the task closes
  state text NOT NULL DEFAULT 'queued'
    CHECK (state IN ('queued', 'leased', 'closed')),
  ready_time timestamptz NOT NULL DEFAULT now(),
  worker text,
  generation bigint NOT NULL DEFAULT 0,
  answered_generation bigint,
  expire_time timestamptz,
  losses integer NOT NULL,
  failures integer NOT NULL DEFAULT 0,
  activity text NOT NULL DEFAULT '',
  done bigint NOT NULL DEFAULT 0,
  total bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0,
        autovacuum_vacuum_threshold = 5000);
CREATE INDEX tasks_by_run ON tasks (run_id, kind);
CREATE INDEX tasks_open ON tasks (run_id, priority) WHERE state <> 'closed';
CREATE INDEX tasks_queued ON tasks (run_id, priority, id) WHERE state = 'queued';
CREATE INDEX tasks_urgent ON tasks (id) WHERE state = 'queued' AND priority = 0;
CREATE INDEX tasks_leased ON tasks (submitter) WHERE state = 'leased';

-- The key is what makes a second result for a task impossible.
CREATE TABLE results (
  task_id bigint PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
  result bytea NOT NULL -- packed TaskResult, without the texts of diffs
);

CREATE TABLE diffs (
  run_id bigint REFERENCES runs ON DELETE CASCADE,
  case_index integer,
  case_name text COLLATE "C" NOT NULL,
  file text NOT NULL,
  target text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  rank smallint NOT NULL,
  first_pass text NOT NULL,
  message text NOT NULL,
  summary bytea NOT NULL, -- packed Diff, without its texts
  texts bytea NOT NULL, -- packed Diff, with only its texts
  PRIMARY KEY (run_id, case_index)
);
CREATE INDEX diffs_in_order ON diffs (run_id, rank, target, case_name);

CREATE TABLE omissions (
  run_id bigint REFERENCES runs ON DELETE CASCADE,
  -- In the plan's cases followed by its skipped cases.
  position integer,
  case_name text NOT NULL,
  target text NOT NULL,
  reason text NOT NULL,
  detail text NOT NULL,
  ran boolean NOT NULL,
  PRIMARY KEY (run_id, position)
);

CREATE TABLE reports (
  run_id bigint PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  partial boolean NOT NULL,
  -- Costs of two runs are comparable only if both of these are equal.
  environment text NOT NULL,
  recipe text NOT NULL,
  report bytea NOT NULL -- packed Report
);

-- From final reports. An empty target, pass or suite stands for them all.
CREATE TABLE pass_costs (
  run_id bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
  target text NOT NULL,
  pass text NOT NULL,
  suite text NOT NULL,
  base double precision NOT NULL,
  head double precision NOT NULL,
  change_percent double precision NOT NULL,
  margin_percent double precision NOT NULL,
  verdict text NOT NULL
);
CREATE INDEX pass_costs_by_run ON pass_costs (run_id);
CREATE INDEX pass_costs_by_pass ON pass_costs (target, pass, run_id);

CREATE TABLE blobs (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  digest text UNIQUE, -- NULL until the upload is whole
  size bigint NOT NULL DEFAULT 0,
  create_time timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE blob_pieces (
  blob_id bigint REFERENCES blobs ON DELETE CASCADE,
  position integer,
  data bytea NOT NULL,
  PRIMARY KEY (blob_id, position)
);

CREATE TABLE suites (
  name text PRIMARY KEY,
  digest text NOT NULL REFERENCES blobs (digest)
);

CREATE TABLE tokens (
  digest text PRIMARY KEY,
  name text NOT NULL,
  role text NOT NULL CHECK (role IN ('read', 'submit', 'worker', 'admin')),
  create_time timestamptz NOT NULL DEFAULT now(),
  revoke_time timestamptz
);
CREATE UNIQUE INDEX tokens_in_use ON tokens (name) WHERE revoke_time IS NULL;

-- Hints for waiting coordinators. The payload is a topic.
CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('regbench', TG_ARGV[0]);
  RETURN NULL;
END $$;

CREATE TRIGGER added AFTER INSERT ON tasks
  FOR EACH STATEMENT EXECUTE FUNCTION announce('tasks');
CREATE TRIGGER requeued AFTER UPDATE OF state ON tasks FOR EACH ROW
  WHEN (NEW.state = 'queued') EXECUTE FUNCTION announce('tasks');
CREATE TRIGGER answered AFTER UPDATE OF state ON tasks FOR EACH ROW
  WHEN (NEW.state = 'closed' AND NEW.priority = 0)
  EXECUTE FUNCTION announce('runs');
CREATE TRIGGER moved AFTER UPDATE OF stage, wakes ON runs
  FOR EACH ROW EXECUTE FUNCTION announce('runs');
