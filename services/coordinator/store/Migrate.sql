-- Comes before any migration. Coordinators that start together take turns.
SET LOCAL client_min_messages = warning;
SELECT pg_advisory_xact_lock(1, 0);
CREATE TABLE IF NOT EXISTS migrations (
  version integer PRIMARY KEY,
  apply_time timestamptz NOT NULL DEFAULT now()
);
