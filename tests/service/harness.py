"""Real PostgreSQL servers, coordinators, workers and git remotes, all on loopback."""

import json
import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.testing.processes import ROOT, Daemon, Postgres, accepts, eventually, free_port, output
from tests.testing.repository import Repository, clone_release

REGBENCH = Path(os.environ.get("REGBENCH", ROOT / "build/bin/regbench"))
TOOLS = ROOT / "build/tools/bin"
LLC = "/usr/lib/llvm-22/bin/llc"
PHI_FILE = "llvm/lib/CodeGen/PHIElimination.cpp"
PHI_PASS = "Eliminate PHI nodes for register allocation"
# About 5% of the pass.
SLOWDOWN = 'for (int I = 60 * MF.size(); I; --I) asm volatile("");'
os.environ["no_proxy"] = "*"


class Clone(Repository):
    """A clone of the LLVM release, and its remote."""

    def __init__(self, folder):
        super().__init__(folder / "clone")
        self.remote = clone_release(folder / "remote.git")
        output("git", "clone", "-q", "--no-checkout", "--shared", self.remote, self.folder)

    def with_phi_code(self, code, includes=""):
        anchor = "PHIEliminationImpl::run(MachineFunction &MF) {"
        source = self.git("show", f"{self.git('rev-list', '--max-parents=0', 'main')}:{PHI_FILE}")
        return {PHI_FILE: includes + source.replace(anchor, anchor + code) + "\n"}

    def push(self, branch):
        self.git("push", "-q", "--force", "origin", f"refs/heads/{branch}")


class ServiceTest(unittest.TestCase):
    """Has a folder and a database for all the tests of a class."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="regbench-test-"))
        cls.folder.chmod(0o755)
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.postgres = cls.own(Postgres(cls.folder / "postgres"))
        cls.env = {"REGBENCH_DATABASE": cls.postgres.url}
        cls.tls = []

    @classmethod
    def own(cls, daemon):
        cls.addClassCleanup(daemon.kill)
        return daemon

    def run(self, result=None):
        problems = len(result.failures + result.errors)
        super().run(result)
        if len(result.failures + result.errors) > problems:
            for log in self.folder.glob("*.log"):
                lines = [line for line in log.read_text().splitlines() if "] [info] " not in line]
                print(f"--- {log.name}", *lines[-15:], sep="\n")

    @classmethod
    def regbench(cls, *args, **env):
        return output(REGBENCH, *args, env={**cls.env, **env})

    @classmethod
    def report(cls, *args):
        return json.loads(cls.regbench(*args, "--format", "json"))

    @classmethod
    def use_tls(cls):
        key, cls.certificate = cls.folder / "key.pem", cls.folder / "certificate.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=t"
        names = "subjectAltName=IP:127.0.0.1"
        output(*request.split(), "-addext", names, "-keyout", key, "-out", cls.certificate)
        cls.tls = ["--tls-key", key, "--tls-certificate", cls.certificate]
        cls.env["REGBENCH_TLS_AUTHORITY"] = str(cls.certificate)
        cls.env["REGBENCH_TOKEN"] = cls.regbench("token", "create", "author", "--role", "submit")
        cls.worker_token = cls.folder / "worker.token"
        cls.worker_token.write_text(cls.regbench("token", "create", "fleet", "--role", "worker"))

    @classmethod
    def start_coordinator(cls, *flags):
        port, metrics = free_port(), free_port()
        command = [REGBENCH, "coordinator", f"--listen=127.0.0.1:{port}", *cls.tls, *flags]
        command.append(f"--metrics=127.0.0.1:{metrics}")
        # The watcher's mirror goes with the test.
        env = {**cls.env, "REGBENCH_CACHE": str(cls.folder / "cache")}
        daemon = cls.own(Daemon(cls.folder / f"coordinator-{port}.log", *command, env=env))
        daemon.address, daemon.metrics = f"127.0.0.1:{port}", f"127.0.0.1:{metrics}"
        eventually(lambda: accepts(port), 60)
        cls.env.setdefault("REGBENCH_COORDINATOR", daemon.address)
        return daemon

    @classmethod
    def start_worker(cls, name, *flags, env=None, prefix=()):
        command = [*prefix, REGBENCH, "worker", "--state", cls.folder / name, "-j1", *flags]
        if cls.tls:
            command += ["--token-file", cls.worker_token]
        return cls.own(Daemon(cls.folder / f"{name}.log", *command, env=cls.env | (env or {})))

    @classmethod
    def is_connected(cls, worker):
        return cls.postgres.sql(f"SELECT 1 FROM workers WHERE name ~ ':{worker.process.pid}(/|$)'")
