"""A fault of one worker, remote or submitter ends no run of another."""

import unittest

from faults import LOOP, ONE_CASE, PREBUILT, PrivateNinja, StallingTransport, run_regbench
from harness import SLOWDOWN, Clone, ServiceTest, eventually, output


class FleetFaultsTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.use_tls()
        cls.env["REGBENCH_TOKEN"] = cls.regbench("token", "create", "first", "--role=admin")
        cls.clone = Clone(cls.folder)
        cls.transport = StallingTransport(cls.folder)
        cls.stalling_url = cls.transport.get_url(cls.clone.remote)
        cls.clone.git("remote", "add", "stalling", cls.stalling_url)
        cls.clone.git("update-ref", "refs/remotes/stalling/main", "main")
        cls.env |= cls.transport.env
        remotes = ["--remote", cls.clone.remote, "--remote", cls.stalling_url]
        cls.start_coordinator(*remotes, "--watch-seconds=0", "--lease-seconds=3")

    def add_worker(self, name="worker", *flags, env=None):
        worker = self.start_worker(name, *flags, env=env)
        self.addCleanup(worker.kill)
        eventually(lambda: self.is_connected(worker), 120)
        return worker

    def submit_branch(self, *flags, **env):
        return self.regbench("submit", "--repo", self.clone.folder, *ONE_CASE, *flags, **env)

    def get_column(self, run, column):
        return self.postgres.sql(f"SELECT {column} FROM runs WHERE id = {run.split('/')[1]}")

    def assert_succeeds(self, run):
        self.assertGreater(self.report("report", run, "--wait")["coverage"]["casesRun"], 0)

    def test_a_broken_toolchain_is_named_and_another_worker_finishes(self):
        ninja = PrivateNinja(self.folder / "broken-tools")
        broken = self.add_worker("broken", env=ninja.env)
        ninja.corrupt()
        head = self.clone.commit("slow", self.clone.with_phi_code(SLOWDOWN))
        run = self.submit_branch("--head", head)
        self.assertEqual(broken.process.wait(300), 2)
        status = self.regbench("status", run)
        self.assertRegex(status, rf"worker \S+:{broken.process.pid}\b.*host toolchain is broken")
        self.assertNotIn("the head does not", status)

        broken.start()
        self.assertEqual(broken.process.wait(60), 2)
        self.assertIn("cannot start", broken.log.read_text())
        self.assertRegex(run_regbench("doctor", env=ninja.env).stdout, "PROBLEM +toolchain")
        self.add_worker()
        self.assert_succeeds(run)

    def test_an_error_that_the_base_has_is_not_blamed_on_the_head(self):
        self.add_worker()
        base = self.clone.commit("broken", self.clone.with_phi_code("undeclared();"))
        head = self.clone.commit("above", self.clone.with_phi_code("undeclared(); ;"), base)
        for revision, side in ((base, "base"), ("main", "head")):
            run = self.submit_branch("--base", revision, "--head", head)
            with self.assertRaisesRegex(RuntimeError, f"(?s)the {side} does not.*undeclared"):
                self.regbench("report", run, "--wait")

    def test_a_run_is_prepared_again_when_its_environment_is_gone(self):
        worker = self.add_worker(env=PrivateNinja(self.folder / "old-tools").env)
        run = self.regbench("submit", *PREBUILT, "--suite=scaling", "--quick", "--layouts=4")
        eventually(lambda: self.get_column(run, "stage") not in ("queued", "preparing"))
        worker.kill()
        eventually(lambda: "none is connected" in self.regbench("status", run), 60)
        self.assertIn("none is connected", self.regbench("queue"))
        self.add_worker()
        self.assert_succeeds(run)
        self.assertEqual(self.get_column(run, "restarts"), "1")

    def test_equal_work_is_done_once_and_survives_the_first_submitter(self):
        other = self.regbench("token", "create", "other", "--role=submit")
        head = "--head=" + self.clone.commit("shared", {"llvm/NOTES": "shared"})
        first, second = self.submit_branch(head), self.submit_branch(head, REGBENCH_TOKEN=other)
        self.assertNotEqual(first, second)
        self.regbench("cancel", first)
        third = self.submit_branch(head)
        self.add_worker()
        self.assert_succeeds(second)
        self.assert_succeeds(third)
        runs = ",".join(run.split("/")[1] for run in (first, second, third))
        answered = f"answered_generation IS NOT NULL AND kind = 'prepare' AND run_id IN ({runs})"
        self.assertEqual(self.postgres.sql(f"SELECT count(*) FROM tasks WHERE {answered}"), "1")

    def test_detached_heads_do_not_supersede_each_other(self):
        runs = []
        for text in "ab":
            commit = self.clone.commit("detached", {"llvm/NOTES": text})
            self.clone.git("update-ref", "--no-deref", "HEAD", commit)
            runs.append(self.submit_branch("--head=HEAD"))
        self.assertEqual([self.get_column(run, "end_time") for run in runs], ["", ""])
        for run in runs:
            self.regbench("cancel", run)

    def test_a_revoked_token_gets_no_lease_from_an_open_poll(self):
        token = self.regbench("token", "create", "revoked", "--role", "worker")
        self.addCleanup(self.worker_token.write_text, self.worker_token.read_text())
        self.worker_token.write_text(token)
        worker = self.add_worker()
        self.regbench("token", "revoke", "revoked")
        run = self.regbench("submit", *PREBUILT, "--suite", LOOP)
        self.assertEqual(worker.process.wait(60), 2)
        tasks = f"SELECT state, losses, failures FROM tasks WHERE run_id = {run.split('/')[1]}"
        self.assertEqual(self.postgres.sql(tasks), "queued|0|0")
        self.regbench("cancel", run)

    def test_a_stalled_remote_releases_the_worker(self):
        self.add_worker()
        with self.transport.stall():
            run = self.submit_branch("--remote=stalling", "--head=main")
            eventually(lambda: self.get_column(run, "end_time"), 60)
        with self.assertRaisesRegex(RuntimeError, "cannot fetch from ssh://.*no response"):
            self.regbench("report", run, "--wait")

    def test_a_stalled_remote_does_not_stop_the_watching_of_another(self):
        self.postgres.sql("CREATE DATABASE watched")
        remotes = ["--remote", self.clone.remote, "--remote", self.stalling_url]
        database = f"{self.postgres.url} dbname=watched"
        with self.transport.stall():
            coordinator = self.start_coordinator(
                "--database", database, *remotes, "--watch-seconds=1"
            )
            self.addCleanup(coordinator.kill, with_children=True)
            eventually(lambda: "cannot watch ssh://" in coordinator.log.read_text(), 30)
            self.clone.commit("perf/new", {"llvm/NOTES": "new"})
            self.clone.push("perf/new")
            query = "SELECT id FROM runs WHERE head_label = 'perf/new'"
            eventually(lambda: output("psql", "-XAt", "-d", database, "-c", query), 30)


if __name__ == "__main__":
    unittest.main()
