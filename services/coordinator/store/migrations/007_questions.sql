-- Reductions, and the answers of explain and reduce that stay with their run.

ALTER TABLE tasks DROP CONSTRAINT tasks_kind_check,
  ADD CONSTRAINT tasks_kind_check CHECK (kind IN (
    'prepare', 'build', 'measure', 'confirm', 'explain', 'reproduce', 'reduce')) NOT VALID,
  ADD COLUMN request_key text, -- equal for equal requests
  ADD COLUMN checkpoint bytea; -- packed Reduction
