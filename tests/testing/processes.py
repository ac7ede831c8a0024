"""Commands and servers, for the service's tests and for the benchmarks."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def output(*command, env=None, strip=True, **options):
    """The standard output of a command that has to succeed."""
    env = {**os.environ, **(env or {})}
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", env=env, **options
    )
    if result.returncode:
        raise RuntimeError(f"{command} failed:\n{result.stdout[-4000:]}{result.stderr[-4000:]}")
    return result.stdout.strip() if strip else result.stdout


def eventually(what, seconds=600):
    """The first true value of what()."""
    deadline = time.monotonic() + seconds
    while not (value := what()):
        if time.monotonic() > deadline:
            raise RuntimeError(f"line {what.__code__.co_firstlineno} never came true")
        time.sleep(0.2)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def accepts(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def descendants(pid):
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in map(int, children.read_text().split()):
                yield child
                yield from descendants(child)


class Daemon:
    """A process that can be killed and started again."""

    def __init__(self, log, *command, env=None, **options):
        self.log, self.command, self.options = log, command, options
        self.env = {**os.environ, **(env or {})}
        self.start()

    def start(self):
        with open(self.log, "a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, env=self.env, **self.options
            )

    def kill(self, with_children=False):
        if self.process.poll() is not None:
            return
        for pid in [self.process.pid, *(descendants(self.process.pid) if with_children else ())]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()


class Postgres(Daemon):
    PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"))

    def __init__(self, folder):
        folder.mkdir()
        options = {"cwd": "/"}
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
            options["user"] = "postgres"
        self.folder = folder
        self.url = f"host={folder} user=regbench dbname=postgres"
        output(self.PROGRAMS / "initdb", folder, "-Uregbench", "-N", "-EUTF8", "--locale=C", **options)
        command = [self.PROGRAMS / "postgres", "-D", folder, "-k", folder, "-h", ""]
        super().__init__(folder.with_suffix(".log"), *command, **options)
        self.wait_until_ready()

    def wait_until_ready(self):
        def ready():
            # It refuses to start while a process of the last one is left.
            if self.process.poll() is not None:
                self.start()
            return subprocess.run(["pg_isready", "-qd", self.url]).returncode == 0

        eventually(ready, 120)

    def kill(self, with_children=True):
        super().kill(with_children)

    def sql(self, statement, more=""):
        return output("psql", "-XAtq", "-d", f"{self.url} {more}", "-c", statement)
