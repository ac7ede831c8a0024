"""Runs go on through faults of processes, disks and remotes, and end as undisturbed ones do.

CHAOS_FAULTS (default 25) and CHAOS_SEED choose the faults.
"""

import collections
import os
import random
import signal
import time
import unittest

from faults import (
    PREBUILT,
    PrivateNinja,
    StallingTransport,
    create_tmpfs_prefix,
    fill_tmpfs,
    generate_modules,
    list_cache_files,
    truncate_file,
)
from harness import Repository, ServiceTest, eventually, output

FAULT_COUNT = int(os.environ.get("CHAOS_FAULTS", 25))
LEASE_SECONDS = 2
FETCH_TIMEOUT_SECONDS = 2


class Chaos(ServiceTest):
    def setUp(self):
        self.random = random.Random(int(os.environ.get("CHAOS_SEED", 1)))
        self.use_tls()
        self.env["REGBENCH_TOKEN"] = self.regbench("token", "create", "first", "--role=admin")
        self.rival_token = self.regbench("token", "create", "rival", "--role=admin")
        self.transport = StallingTransport(self.folder)
        self.ninja = PrivateNinja(self.folder / "tools")
        self.create_repository()
        flags = [f"--lease-seconds={LEASE_SECONDS}", "--watch-seconds=0", "--remote", self.url]
        self.coordinators = [self.start_coordinator(*flags) for _ in range(2)]
        self.small_disk = self.folder / "worker-0"
        prefixes = [create_tmpfs_prefix(self.small_disk, "1g"), ()]
        env = self.transport.env | self.ninja.env
        self.workers = [
            self.start_worker(
                f"worker-{index}", "--coordinator", each.address, env=env, prefix=prefix
            )
            for index, (each, prefix) in enumerate(zip(self.coordinators, prefixes, strict=True))
        ]
        self.round_count = 0

    def create_repository(self):
        self.repository = Repository(self.folder / "repository")
        output("git", "init", "-q", "-b", "main", self.repository.folder)
        tests = self.repository.folder / "llvm/test/CodeGen/X86"
        tests.mkdir(parents=True)
        for name, module in generate_modules(60).items():
            (tests / name).write_text(f"; RUN: llc -mtriple=x86_64 < %s\n{module}")
        self.repository.git("add", ".")
        self.repository.git("commit", "-qm", "Add the tests")
        self.url = self.transport.get_url(self.repository.folder)
        self.repository.git("remote", "add", "origin", self.url)

    def submit(self, commit, seed, **env):
        """A new seed makes workers measure again, and does not change the counts."""
        self.repository.git("update-ref", "refs/heads/topic", commit)
        self.repository.git("update-ref", f"refs/remotes/origin/{commit}", commit)
        source = ["--repo", self.repository.folder, "--base", commit, "--head=topic"]
        flags = [f"--{side}-arg=-rng-seed={1000 + seed}" for side in ("base", "head")]
        flags += ["--head-arg=-disable-block-placement", "--suite=codegen"]
        return self.regbench("submit", *PREBUILT, *source, *flags, **env)

    def start_round(self):
        """A rival submits equal work first, and then cancels or supersedes its run."""
        self.round_count += 1
        commit = self.repository.commit("topic", {"NOTES": str(self.round_count)})
        rival = {"REGBENCH_TOKEN": self.rival_token}
        rival_run = self.submit(commit, self.round_count, **rival)
        run = self.submit(commit, self.round_count)
        self.assertNotEqual(run, rival_run)
        if self.round_count % 2:
            time.sleep(self.random.uniform(0, 1.5))
        else:
            rival_run = self.submit(commit, self.round_count + 1000, **rival)
        if not self.has_ended(rival_run):
            self.regbench("cancel", rival_run, **rival)
        return run

    def get_outcome(self, run):
        report = self.report("report", run, "--wait")
        # These are read from a clock, or say where and from which cache a result came.
        for field in ("nativeTime", "run", "submission"):
            report.pop(field, None)
        del report["environment"]["digest"]
        report["coverage"].pop("casesReused", None)
        return report

    def has_ended(self, run):
        return self.postgres.sql(f"SELECT end_time FROM runs WHERE id = {run.split('/')[1]}")

    def restart(self, daemon):
        daemon.kill()
        daemon.start()

    def kill_worker(self):
        worker = self.random.choice(self.workers)
        self.restart(worker)
        eventually(lambda: self.is_connected(worker), 120)

    def kill_coordinator(self):
        self.restart(self.random.choice(self.coordinators))

    def kill_postgres(self):
        self.restart(self.postgres)
        self.postgres.wait_until_ready()

    def pause_worker(self):
        worker = self.random.choice(self.workers).process
        worker.send_signal(signal.SIGSTOP)
        time.sleep(LEASE_SECONDS + 0.7)
        worker.send_signal(signal.SIGCONT)

    def truncate_cache_files(self):
        files = list_cache_files(self.folder / "worker-1")
        for file in self.random.sample(files, len(files) // 2):
            truncate_file(file)

    def fill_disk(self):
        with fill_tmpfs(self.workers[0].process.pid, self.small_disk):
            time.sleep(1)

    def stall_remote(self):
        """A worker with no mirror has to fetch."""
        with self.transport.stall():
            self.restart(self.workers[0])
            time.sleep(FETCH_TIMEOUT_SECONDS + 2)
        eventually(lambda: self.is_connected(self.workers[0]), 120)

    def change_environment(self):
        self.ninja.upgrade()

    def supervise_coordinators(self):
        """A coordinator does not start while the database is down, so a supervisor retries."""
        for daemon in self.coordinators:
            if daemon.process.poll() is not None:
                daemon.start()
        try:
            return [
                self.regbench("queue", "--coordinator", each.address) for each in self.coordinators
            ]
        except RuntimeError:
            return None

    def test_faults_change_nothing(self):
        expected = self.get_outcome(self.submit(self.repository.git("rev-parse", "main"), 0))
        self.assertTrue(expected["diffs"])

        weights = {
            self.kill_worker: 4,
            self.kill_coordinator: 4,
            self.kill_postgres: 2,
            self.pause_worker: 1,
            self.truncate_cache_files: 4,
            self.fill_disk: 2,
            self.stall_remote: 1,
            self.change_environment: 1,
        }
        # Each kind occurs at least once.
        schedule = [*weights]
        schedule += self.random.choices([*weights], weights.values(), k=FAULT_COUNT - len(weights))
        self.random.shuffle(schedule)
        runs = []
        for inject_fault in schedule:
            if not runs or self.has_ended(runs[-1]):
                runs.append(self.start_round())
            time.sleep(self.random.uniform(0.1, 1.2))
            inject_fault()
            eventually(self.supervise_coordinators, 120)

        self.maxDiff = 2000
        for run in runs:
            self.assertEqual(self.get_outcome(run), expected, run)
        for worker in self.workers:
            self.assertIsNone(worker.process.poll())
        # Each case has one result for each layout, or the reports would differ. A task has a
        # result only if it was answered.
        unanswered = "tasks JOIN results ON task_id = id WHERE answered_generation IS NULL"
        self.assertEqual(self.postgres.sql(f"SELECT count(*) FROM {unanswered}"), "0")
        retry_count = int(self.postgres.sql("SELECT count(*) FROM tasks WHERE generation > 1"))
        restart_count = int(self.postgres.sql("SELECT sum(restarts) FROM runs"))
        self.assertGreater(retry_count + restart_count, FAULT_COUNT // 20)
        counts = collections.Counter(fault.__name__ for fault in schedule)
        print(f"{dict(counts)}: {len(runs)} equal reports, {retry_count} tasks leased again,")
        print(f"{restart_count} runs prepared again")


if __name__ == "__main__":
    unittest.main()
