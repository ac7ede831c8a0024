"""A team's service: TLS, tokens, a watched remote, a webhook, pages and two workers."""

import base64
import http.server
import json
import queue
import signal
import ssl
import threading
import unittest
import urllib.error
import urllib.request

from harness import PHI_PASS, ROOT, SLOWDOWN, TOOLS
from harness import Clone, ServiceTest, eventually, free_port, output

FEW_CASES = ["--targets=ARM", "--suite=codegen", "--filter=ARM/ifcvt*.ll"]
BRANCH = "perf/<b>it's</b>(x)"


class Team(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.use_tls()
        cls.clone = Clone(cls.folder)
        cls.posts = queue.Queue()

        class Hook(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                cls.posts.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(204)
                self.end_headers()

            def log_message(self, *_):
                pass

        hook = http.server.HTTPServer(("127.0.0.1", 0), Hook)
        threading.Thread(target=hook.serve_forever, daemon=True).start()
        cls.addClassCleanup(hook.server_close)
        cls.addClassCleanup(hook.shutdown)
        cls.web = f"127.0.0.1:{free_port()}"
        flags = ["--remote", cls.clone.remote, "--watch-seconds=1", *FEW_CASES]
        flags += ["--webhook", f"http://127.0.0.1:{hook.server_port}/secret"]
        cls.start_coordinator(*flags, "--web", cls.web)
        # A second one watches too, and must cause no second run or post.
        cls.start_coordinator(*flags, "--web-url", f"https://{cls.web}")
        cls.workers = [cls.start_worker(name) for name in ("worker-a", "worker-b")]

        cls.clone.commit(BRANCH, cls.clone.with_phi_code(SLOWDOWN))
        cls.clone.push(BRANCH)
        cls.post = cls.posts.get(timeout=900)
        cls.builders = [path.parts[-4] for path in cls.folder.glob("*/worker/toolchains/workspace")]

    def page(self, url, token=None):
        request = urllib.request.Request(url)
        if token:
            request.add_header("Authorization", b"Basic " + base64.b64encode(f"x:{token}".encode()))
        context = ssl.create_default_context(cafile=self.certificate)
        try:
            with urllib.request.urlopen(request, context=context) as response:
                return response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code

    def test_a_push_ends_in_one_run_and_a_post(self):
        self.assertEqual(self.post["state"], "RUN_STATE_SUCCEEDED", self.post["text"])
        self.assertEqual(self.post["branch"], BRANCH)
        self.assertIn(PHI_PASS, self.post["text"])
        self.assertNotRegex(self.post["text"], r"(?<!\\)<b>")
        self.assertEqual(self.postgres.sql("SELECT count(*) FROM runs WHERE head_label ~ 'perf'"), "1")

    def test_both_workers_measure_what_one_built(self):
        self.assertEqual(len(self.builders), 1)
        workers = "SELECT count(DISTINCT worker) FROM tasks WHERE run_id = 1 AND kind = 'measure'"
        self.assertEqual(self.postgres.sql(workers), "2")
        self.assertIn("2 workers", self.regbench("queue"))

    @unittest.skipUnless((TOOLS / "grpcurl").exists(), "grpcurl is not installed")
    def test_grpcurl_reads_the_report(self):
        command = [TOOLS / "grpcurl", "-cacert", self.certificate]
        command += ["-H", f"authorization: Bearer {self.env['REGBENCH_TOKEN']}"]
        command += ["-d", json.dumps({"name": self.post["run"]}), self.env["REGBENCH_COORDINATOR"]]
        first = json.loads(output(*command, "regbench.v1.RunService/GetReport"))["report"]["passes"][0]
        self.assertEqual((first["name"], first["verdict"]), (PHI_PASS, "VERDICT_SLOWER"))

    def test_the_python_example_lists_the_pass(self):
        protos = (ROOT / "proto/regbench/v1").glob("*.proto")
        output("protoc", "-I", ROOT / "proto", f"--python_out={self.folder}", *protos)
        env = {**self.env, "PYTHONPATH": str(self.folder)}
        listed = output(ROOT / "examples/client.py", self.post["run"], env=env)
        self.assertRegex(listed, rf"^ARM: {PHI_PASS} \+[0-9.]+%$")

    def test_pages_and_json_need_a_reader(self):
        token = self.env["REGBENCH_TOKEN"]
        for url in (self.post["reportUri"], f"https://{self.web}/"):
            self.assertEqual(self.page(url), 401)
            self.assertEqual(self.page(url, self.worker_token.read_text()), 403)
            self.assertIn('id="page-data"', self.page(url, token))
        response = self.page(f"https://{self.web}/api/v1/{self.post['run']}/summary", token)
        self.assertIn(BRANCH, json.loads(response)["summary"]["title"])
        self.assertEqual(self.page(f"https://{self.web}/runs/9999", token), 404)

    def test_unpushed_commits_are_measured_one_by_one(self):
        self.clone.commit("own", {"llvm/NOTES": "1"})
        self.clone.commit("own", self.clone.with_phi_code(SLOWDOWN), "own")
        submit = ["submit", "--repo", self.clone.folder, "--head=own", *FEW_CASES]
        runs = self.regbench(*submit, "--each-commit").split()
        verdicts = [self.report("report", run, "--wait")["passes"][0]["verdict"] for run in runs]
        self.assertEqual(verdicts, ["VERDICT_UNCHANGED", "VERDICT_SLOWER"])

    def test_zy_a_slowdown_on_main_is_bisected_past_a_commit_that_does_not_build(self):
        slowed = self.clone.with_phi_code(SLOWDOWN)
        changes = {8: self.clone.with_phi_code("broken"), 9: self.clone.with_phi_code(""), 11: slowed}
        commits = {
            number: self.clone.commit(
                "main", changes.get(number, {"llvm/NOTES": str(number)}), subject=f"Change {number}"
            )
            for number in range(1, 17)
        }
        self.clone.push("main")
        eventually(lambda: "Change 11" in self.regbench("history"))
        steps = self.regbench("history").splitlines()[1:]
        self.assertEqual(len(steps), 1, steps)
        self.assertRegex(steps[0], f"slower .* ARM +{PHI_PASS} .* {commits[11][:12]} ")

        self.regbench("history", "--lnt", self.folder / "lnt")
        costs = {}
        for file in (self.folder / "lnt").iterdir():
            report = json.loads(file.read_text())
            tests = {test["name"]: test["compile_time"] for test in report["tests"]}
            costs[int(report["run"]["llvm_project_revision"])] = tests[f"ARM/{PHI_PASS}"]
        # The release's commit is number 1.
        self.assertGreater(costs[12], 1.02 * costs[11])
        self.assertAlmostEqual(costs[17] / costs[12], 1, places=3)

        # Pushing over the slowdown takes it out of the history.
        rewritten = self.clone.commit("main", {"llvm/NOTES": "again"}, commits[10])
        self.clone.push("main")
        eventually(lambda: rewritten[:12] in self.regbench("history", "--target=arm"))
        self.assertEqual(self.regbench("history"), "")

    def test_zz_workers_drain_and_a_backup_restores(self):
        for worker in self.workers:
            worker.process.send_signal(signal.SIGTERM)
            self.assertEqual(worker.process.wait(120), 0)
        before = self.report("report", self.post["run"])
        dump = self.folder / "regbench.dump"
        output("pg_dump", "--format=custom", "--file", dump, self.postgres.url)
        self.postgres.sql("CREATE DATABASE restored")
        restored = self.postgres.url + " dbname=restored"
        output("pg_restore", "--exit-on-error", "--dbname", restored, dump)
        address = self.start_coordinator("--database", restored).address
        self.assertEqual(self.report("report", self.post["run"], "--coordinator", address), before)


if __name__ == "__main__":
    unittest.main()
