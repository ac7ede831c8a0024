-- Makes the role that Grafana uses, with the password in $READER_PASSWORD. Run it
-- with psql as a superuser, once a coordinator has started on the database.
-- Grafana passes on any SQL, so the role can only read the `dashboard` views.

\set ON_ERROR_STOP on
\getenv password READER_PASSWORD

SELECT 'CREATE ROLE regbench_reader'
WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'regbench_reader') \gexec
ALTER ROLE regbench_reader LOGIN PASSWORD :'password' CONNECTION LIMIT 20;
ALTER ROLE regbench_reader SET statement_timeout = '30s';
ALTER ROLE regbench_reader SET jit = off;

GRANT USAGE ON SCHEMA dashboard TO regbench_reader;
GRANT SELECT ON ALL TABLES IN SCHEMA dashboard TO regbench_reader;

-- Views that later migrations add.
SELECT format('ALTER DEFAULT PRIVILEGES FOR ROLE %s IN SCHEMA dashboard '
              'GRANT SELECT ON TABLES TO regbench_reader', nspowner::regrole)
FROM pg_namespace WHERE nspname = 'dashboard' \gexec

-- With an advisory lock, a reader could hold up the coordinators.
SELECT format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', p.oid::regprocedure),
       format('GRANT EXECUTE ON FUNCTION %s TO %s', p.oid::regprocedure, nspowner::regrole)
FROM pg_proc p, pg_namespace
WHERE proname LIKE 'pg\_%advisory\_%lock%' AND nspname = 'dashboard' \gexec
