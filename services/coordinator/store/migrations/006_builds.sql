-- Builds that are spread over the workers, and the baselines that they share.

ALTER TABLE tasks DROP CONSTRAINT tasks_kind_check,
  ADD CONSTRAINT tasks_kind_check CHECK (kind IN (
    'prepare', 'build', 'measure', 'confirm', 'explain', 'reproduce')) NOT VALID;

CREATE TABLE baselines (
  commit text NOT NULL,
  assertions boolean NOT NULL,
  info bytea NOT NULL, -- packed BaselineInfo
  use_time timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (commit, assertions)
);
