"""A fault of the user's machine is named within 10 s, and loses nothing."""

import ctypes
import errno
import os
import resource
import signal
import unittest
from pathlib import Path

from faults import LOOP, PREBUILT, create_tmpfs_prefix, fill_tmpfs, run_regbench
from harness import REGBENCH, Daemon, ServiceTest, eventually

TIMEOUT_SECONDS = 10
SECCOMP_ALLOW, SECCOMP_ERRNO = 0x7FFF0000, 0x00050000


def deny_personality():
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(SECCOMP_ALLOW))
    number = seccomp.seccomp_syscall_resolve_name(b"personality")
    assert seccomp.seccomp_rule_add(context, SECCOMP_ERRNO | errno.EPERM, number, 0) == 0
    assert seccomp.seccomp_load(context) == 0


class LocalFaultsTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.one_case = ["run", "--state", cls.folder / "state", *PREBUILT, "--suite", LOOP]

    def start_run(self, state, prefix=()):
        command = [*prefix, REGBENCH, "run", "--state", state, *PREBUILT, "--suite=scaling"]
        command.append("--layouts=64")
        daemon = self.own(Daemon(self.folder / f"{self._testMethodName}.log", *command))
        eventually(lambda: "measuring" in daemon.log.read_text(), 120)
        return daemon

    def assert_exits_with(self, daemon, message):
        self.assertEqual(daemon.process.wait(TIMEOUT_SECONDS), 2)
        self.assertIn(message, daemon.log.read_text())
        self.assertNotRegex(daemon.log.read_text(), "delet|remove|coordinator")

    def test_a_full_disk_is_named(self):
        disk = self.folder / "disk"
        daemon = self.start_run(disk / "state", create_tmpfs_prefix(disk, "200m"))
        with fill_tmpfs(daemon.process.pid, disk):
            self.assert_exits_with(daemon, "No space left on device")

    def test_a_killed_database_is_named_and_restarts_with_its_runs(self):
        state = self.folder / "killed"
        daemon = self.start_run(state)
        pid = int((state / "postgres/data/postmaster.pid").read_text().split()[0])
        self.assertIn("postgres", Path(f"/proc/{pid}/comm").read_text())
        os.kill(pid, signal.SIGKILL)
        self.assert_exits_with(daemon, "PostgreSQL server")
        report = self.report("run", "--state", state, *PREBUILT, "--suite", LOOP)
        self.assertEqual(report["coverage"]["casesRun"], 1)
        self.assertIn("cancelled", self.regbench("status", "1", "--state", state))

    def test_a_full_disk_keeps_the_old_output_file(self):
        disk = self.folder / "output"
        script = 'echo old >"$0"; "$@" -o "$0"; status=$?; cat "$0"; exit $status'
        prefix = [*create_tmpfs_prefix(disk, "8k"), "sh", "-c", script, disk / "report.html"]
        result = run_regbench(*self.one_case, prefix=prefix)
        self.assertEqual((result.returncode, result.stdout.splitlines()[-1]), (2, "old"))
        self.assertIn("No space left on device", result.stderr)

    def test_counts_with_address_randomization_are_refused(self):
        for command in (["doctor"], [*self.one_case, "--no-skip"]):
            result = run_regbench(*command, preexec_fn=deny_personality)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("address randomization", result.stdout + result.stderr)

    def test_cases_are_counted_under_an_address_space_limit(self):
        def limit_address_space():
            resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30))

        flags = ["--head-arg=-O0", "--format=json"]
        result = run_regbench(*self.one_case, *flags, preexec_fn=limit_address_space)
        self.assertIn("VERDICT_FASTER", result.stdout, result.stderr)


if __name__ == "__main__":
    unittest.main()
