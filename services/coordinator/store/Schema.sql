-- Statements on the schema's version.

-- name: schema_version
SELECT coalesce(max(version), 0) AS version FROM migrations;

-- name: record_migration
INSERT INTO migrations (version) VALUES ($1);
