-- Statements on blobs and named suites.

-- name: begin_blob
INSERT INTO blobs DEFAULT VALUES RETURNING id;

-- name: insert_piece
INSERT INTO blob_pieces VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: lock_digest
SELECT pg_advisory_xact_lock(3, hashtext($1));

-- name: finish_blob
WITH used AS (
  UPDATE blobs SET use_time = now(), evictable = evictable AND $4 WHERE digest = $2)
UPDATE blobs SET digest = $2, size = $3, evictable = $4
WHERE id = $1 AND NOT EXISTS (SELECT FROM blobs WHERE digest = $2);

-- name: drop_upload
DELETE FROM blobs WHERE id = $1 AND digest IS NULL;

-- name: drop_stale_uploads
DELETE FROM blobs WHERE digest IS NULL AND create_time < now() - interval '1 day';

-- name: find_blob
WITH used AS (
  UPDATE blobs SET use_time = now()
  WHERE digest = $1 AND use_time < now() - interval '1 h')
SELECT id, size FROM blobs WHERE digest = $1;

-- name: read_piece
SELECT data FROM blob_pieces WHERE blob_id = $1 AND position = $2;

-- name: register_suite
INSERT INTO suites VALUES ($1, $2)
ON CONFLICT (name) DO UPDATE SET digest = excluded.digest;

-- name: find_suite
SELECT digest FROM suites WHERE name = $1;

-- name: prune_blobs
-- A run uses its blobs after it is submitted, so none goes that is newer than
-- a run that is whole.
DELETE FROM blobs
WHERE use_time + interval '1 day' < least(
    now() - $1 * interval '1 day',
    (SELECT min(create_time) FROM runs WHERE NOT pruned))
  AND digest NOT IN (SELECT digest FROM suites);

-- name: evict_blobs
-- A blob that an unfinished run may need is kept, allowing for the hour by which
-- use_time can lag.
DELETE FROM blobs WHERE id IN (
  SELECT id FROM (SELECT id, use_time,
                         sum(size) OVER (ORDER BY use_time DESC, id DESC) AS newer_bytes
                  FROM blobs WHERE evictable) ranked
  WHERE newer_bytes > $1 AND use_time < now() - interval '1 min'
    AND use_time + interval '1 h' < coalesce(
      (SELECT min(create_time) FROM runs WHERE end_time IS NULL), 'infinity'))
  AND digest NOT IN (SELECT digest FROM suites);
