-- Statements on access tokens.

-- name: insert_token
INSERT INTO tokens (digest, name, role) VALUES ($1, $2, $3)
ON CONFLICT DO NOTHING RETURNING name;

-- name: revoke_token
UPDATE tokens SET revoke_time = now()
WHERE name = $1 AND revoke_time IS NULL RETURNING name;

-- name: find_token
SELECT name, role FROM tokens WHERE digest = $1 AND revoke_time IS NULL;

-- name: list_tokens
SELECT name, role FROM tokens WHERE revoke_time IS NULL ORDER BY name;
