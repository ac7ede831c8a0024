"""Faults that a test can inject without privileges."""

import contextlib
import errno
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import LLC, REGBENCH, ROOT, output

LOOP = ROOT / "tests/workers/triage/Loop.ll"
PREBUILT = ["--base-llc", LLC, "--head-llc", LLC, "--targets=X86"]
ONE_CASE = ["--targets=ARM", "--suite=codegen", "--filter=ARM/ret_void.ll"]


def run_regbench(*args, env=None, prefix=(), **options):
    """Runs a command that may fail, and returns its CompletedProcess."""
    return subprocess.run(
        [*prefix, REGBENCH, *args],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=900,
        **options,
    )


def generate_modules(count):
    """Maps file names to random IR modules."""
    stress = LLC.replace("llc", "llvm-stress")
    return {f"{seed}.ll": output(stress, f"-seed={seed}") for seed in range(count)}


def create_tmpfs_prefix(directory, size):
    """A command prefix that mounts a private tmpfs on directory and keeps the process id."""
    directory.mkdir(exist_ok=True)
    mount = f'mount -t tmpfs -o size={size},mode=755 tmpfs "$0" && exec "$@"'
    if os.geteuid() == 0:
        return ["unshare", "--mount", "sh", "-c", mount, directory]
    unshare = ["unshare", "--mount", "--map-current-user", "--keep-caps"]
    return [*unshare, "sh", "-c", mount, directory, "setpriv", "--inh-caps=-all"]


@contextlib.contextmanager
def fill_tmpfs(pid, directory):
    """Leaves no free block on the tmpfs that process pid has at directory."""
    mounted = Path(f"/proc/{pid}/root{directory}")
    assert mounted.stat().st_dev != directory.stat().st_dev, "the tmpfs is not mounted"
    descriptor = os.open(mounted, os.O_TMPFILE | os.O_WRONLY)
    try:
        try:
            while True:
                os.write(descriptor, bytes(1 << 20))
        except OSError as error:
            assert error.errno == errno.ENOSPC
        yield
    finally:
        os.close(descriptor)


def list_cache_files(directory):
    """The nonempty regular files under directory, sorted."""
    files = []
    for parent, _, names in os.walk(directory):
        for file in (Path(parent, name) for name in names):
            with contextlib.suppress(FileNotFoundError):
                if not file.is_symlink() and file.stat().st_size:
                    files.append(file)
    return sorted(files)


def truncate_file(file):
    """Halves file. A running program cannot be truncated, and is left as it is."""
    try:
        status = file.stat()
        file.chmod(status.st_mode | 0o200)
        os.truncate(file, status.st_size // 2)
    except OSError as error:
        assert error.errno in (errno.ENOENT, errno.ETXTBSY)


class StallingTransport:
    """Replaces ssh with a script that runs git locally, or hangs while a flag file exists."""

    def __init__(self, directory):
        self.flag = directory / "stalled"
        script = directory / "transport"
        script.write_text(
            f"#!/bin/sh\n[ ! -e {shlex.quote(str(self.flag))} ] || exec sleep 600\n"
            'for command; do :; done\nexec sh -c "$command"\n'
        )
        script.chmod(0o755)
        self.env = {"GIT_SSH": str(script), "GIT_SSH_VARIANT": "ssh", "REGBENCH_FETCH_TIMEOUT": "2"}

    @staticmethod
    def get_url(repository):
        return f"ssh://localhost{repository}"

    @contextlib.contextmanager
    def stall(self):
        self.flag.touch()
        try:
            yield
        finally:
            self.flag.unlink()


class PrivateNinja:
    """A copy of ninja, first on a worker's PATH, that a test can upgrade or break."""

    def __init__(self, directory):
        directory.mkdir()
        self.file = directory / "ninja"
        self.version = 0
        self.env = {"PATH": f"{directory}:{os.environ['PATH']}"}
        self.upgrade()

    def install(self, program):
        staged = self.file.with_suffix(".new")
        staged.write_bytes(Path(shutil.which(program)).read_bytes() + bytes(self.version))
        staged.chmod(0o755)
        staged.rename(self.file)

    def upgrade(self):
        self.version += 1
        self.install("ninja")

    def corrupt(self):
        self.install("false")
