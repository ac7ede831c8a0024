"""Every query of the dashboards, on real runs and a real Prometheus, as Grafana expands it."""

import json
import re
import unittest
import urllib.parse
import urllib.request

from harness import PHI_PASS, ROOT, SLOWDOWN, TOOLS
from harness import Clone, Daemon, ServiceTest, accepts, eventually, free_port, output

BRANCH = "perf/it's"
READER = "user=regbench_reader"


def expand(query, variables):
    def sql_string(match):
        return ",".join("'" + value.replace("'", "''") + "'" for value in variables[match[1]])

    query = re.sub(r"\$\{(\w+):sqlstring\}", sql_string, query)
    query = re.sub(r"\$__timeFilter\((\w+)\)", r"\1 BETWEEN now() - interval '6 h' AND now()", query)
    return query.replace("$__rate_interval", "1m")


class Dashboards(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        clone = Clone(cls.folder)
        cases = ["--targets=ARM", "--suite=codegen", "--filter=ARM/{ifcvt*,divmod}.ll"]
        coordinator = cls.start_coordinator("--remote", clone.remote, "--watch-seconds=1", *cases)
        cls.exporters = [coordinator.metrics, f"127.0.0.1:{free_port()}"]
        cls.start_worker("worker", "--metrics", cls.exporters[1])

        config = {
            "global": {"scrape_interval": "1s"},
            "scrape_configs": [{"job_name": "all", "static_configs": [{"targets": cls.exporters}]}],
        }
        (cls.folder / "prometheus.yml").write_text(json.dumps(config))
        cls.prometheus = free_port()
        command = [TOOLS / "prometheus", f"--web.listen-address=127.0.0.1:{cls.prometheus}"]
        command += [f"--config.file={cls.folder}/prometheus.yml", f"--storage.tsdb.path={cls.folder}/data"]
        cls.own(Daemon(cls.folder / "prometheus.log", *command))

        eventually(lambda: cls.postgres.sql("TABLE commits"))
        clone.commit(BRANCH, clone.with_phi_code("SplitAllCriticalEdges = true;"))
        clone.commit("main", clone.with_phi_code(SLOWDOWN))
        clone.push(BRANCH)
        clone.push("main")
        finished = "SELECT count(*) FROM runs WHERE stage = 'succeeded'"
        eventually(lambda: cls.postgres.sql(finished) == "2" and cls.postgres.sql("TABLE steps"))
        script = ROOT / "dashboards/reader.sql"
        output("psql", "-Xq", "-d", cls.postgres.url, "-f", script, env={"READER_PASSWORD": "x'y"})
        eventually(lambda: accepts(cls.prometheus))

    def rows(self, query, variables):
        expanded = expand(query, variables)
        self.assertNotIn("$", expanded)
        return json.loads(self.postgres.sql(f"SELECT json_agg(q) FROM ({expanded}) q", READER) or "[]")

    def samples(self, expression):
        query = urllib.parse.urlencode({"query": expand(expression, {})})
        url = f"http://127.0.0.1:{self.prometheus}/api/v1/query?{query}"
        with urllib.request.urlopen(url) as response:
            return json.load(response)["data"]["result"]

    def test_every_query_returns_rows(self):
        for file in (ROOT / "dashboards").glob("*.json"):
            board, variables = json.loads(file.read_text()), {}
            for variable in board["templating"]["list"]:
                if variable["type"] == "query":
                    rows = self.rows(variable["query"], variables)
                    values = [str([*row.values()][-1]) for row in rows]
                    variables[variable["name"]] = values if variable.get("multi") else values[:1]
            self.assertIn(BRANCH, variables.get("branch", [BRANCH]))
            self.assertEqual(variables.get("pass", [PHI_PASS]), [PHI_PASS])

            targets = [target for panel in board["panels"] for target in panel["targets"]]
            targets += [note["target"] for note in board.get("annotations", {}).get("list", [])]
            for target in targets:
                with self.subTest(target=target):
                    if "rawSql" in target:
                        self.assertTrue(self.rows(target["rawSql"], variables))
                    else:
                        eventually(lambda: self.samples(target["expr"]), 30)

    def test_queries_are_valid_before_any_variable_has_a_value(self):
        for file in (ROOT / "dashboards").glob("*.json"):
            board = json.loads(file.read_text())
            variables = {variable["name"]: [] for variable in board["templating"]["list"]}
            queries = [each["query"] for each in board["templating"]["list"] if each["type"] == "query"]
            queries += [target.get("rawSql") for panel in board["panels"] for target in panel["targets"]]
            for query in queries:
                if query and ":sqlstring" in query:
                    with self.subTest(query=query):
                        self.assertIn(self.rows(query, variables), ([], [{"count": 0}]))

    def test_the_regression_on_main_reaches_prometheus(self):
        eventually(lambda: self.samples("regbench_main_recent_regressions == 1"), 60)

    def test_the_reader_can_only_read_the_views(self):
        for statement in (
            "TABLE tokens",
            "TABLE results",
            "DELETE FROM dashboard.runs",
            "CREATE TABLE own ()",
            "SELECT pg_advisory_lock(2, 0)",
        ):
            with self.assertRaisesRegex(RuntimeError, "permission denied"):
                self.postgres.sql(statement, READER)

    def test_metrics_follow_the_conventions(self):
        for address in self.exporters:
            with urllib.request.urlopen(f"http://{address}/metrics") as response:
                text = response.read().decode()
            self.assertIn("regbench_", text)
            output(TOOLS / "promtool", "check", "metrics", input=text)


if __name__ == "__main__":
    unittest.main()
