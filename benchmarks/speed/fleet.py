"""A database, a coordinator and workers, as separate processes on loopback."""

from __future__ import annotations

import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.bench import Bench
from tests.testing.processes import Daemon, Postgres, accepts, eventually, free_port, output


class Fleet(ExitStack):
    def __init__(self, bench: Bench, parent: Path) -> None:
        super().__init__()
        self.bench = bench
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        self.folder.chmod(0o755)
        port = free_port()
        self.address = f"--coordinator=127.0.0.1:{port}"
        self.database = Postgres(self.folder / "postgres")
        self.callback(self.database.kill)
        serve = [f"--database={self.database.url}", f"--listen=127.0.0.1:{port}", "--metrics", ""]
        self.coordinator = self._start("coordinator", *serve)
        eventually(lambda: accepts(port), 60)

    def _start(self, *arguments: str | Path, core: int | None = None) -> Daemon:
        launcher = [] if core is None else ["taskset", "-c", str(core)]
        daemon = Daemon(self.folder / "fleet.log", *launcher, self.bench.program, *arguments)
        self.callback(daemon.kill)
        return daemon

    def add_worker(self, state: Path, *flags: str, core: int | None = None) -> Daemon:
        return self._start("worker", self.address, "--state", state, *flags, core=core)

    def wait_for_workers(self, worker_count: int) -> None:
        query = "SELECT count(*) FROM fleet"
        eventually(lambda: int(self.database.sql(query)) >= worker_count, 60)

    def submit(self, head: str, *flags: str | Path) -> None:
        """Returns once the report is there."""
        submit = [self.bench.program, "submit", self.address, "--wait", f"--head={head}"]
        output(*submit, "--repo", self.bench.clone.folder, *flags)
