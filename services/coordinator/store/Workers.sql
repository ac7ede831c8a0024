-- Statements on the fleet.

-- name: record_worker
INSERT INTO workers (name, environments) VALUES ($1, $2)
ON CONFLICT (name) DO UPDATE SET seen_time = now(), environments = $2, connected = true
RETURNING set_config('synchronous_commit', 'off', true);

-- name: mark_worker_disconnected
UPDATE workers SET connected = false WHERE name = $1;

-- name: select_workers
SELECT id, name, leased_tasks, extract(epoch FROM start_time) AS start_time,
       to_json(ARRAY(SELECT DISTINCT run_id::text FROM tasks
                     WHERE state = 'leased' AND worker = fleet.name COLLATE "default")) AS runs
FROM fleet WHERE id > $1 ORDER BY id LIMIT $2;

-- name: drop_old_workers
DELETE FROM workers WHERE seen_time < now() - interval '7 days';

-- name: measure_queue
SELECT (SELECT count(*) FROM runs WHERE end_time IS NULL) AS unfinished_runs,
       count(*) FILTER (WHERE state = 'queued') AS queued_tasks,
       count(*) FILTER (WHERE state = 'leased') AS leased_tasks,
       (SELECT count(*) FROM fleet WHERE fleet.leased_tasks > 0) AS busy_workers,
       extract(epoch FROM now() - min(ready_time) FILTER (WHERE state = 'queued'))::bigint
         AS longest_wait,
       (SELECT count(*) FROM fleet) AS workers,
       (sum(millis) FILTER (WHERE state = 'queued') / 1000)::bigint AS queued_seconds,
       count(*) FILTER (WHERE state = 'queued' AND environment <> '' AND environment NOT IN (
         SELECT unnest(environments) FROM fleet)) AS stranded_tasks
FROM tasks WHERE state <> 'closed';
