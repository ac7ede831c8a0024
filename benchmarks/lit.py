"""Runs LLVM's own tests with llvm-lit, and builds an llc for them without regbench."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.bench import Clone
from benchmarks.edits import BenchmarkError
from tests.testing.processes import output

TOOLS = Path("/usr/lib/llvm-22/bin")
# It defines a function that only assertions call.
LIVE_INTERVAL = "lib/CodeGen/LiveInterval.cpp"


class LitTree:
    """A checkout of the release's tests and of the sources that an llc needs."""

    def __init__(self, clone: Clone, directory: Path) -> None:
        self.directory = directory
        self.tests = directory / "llvm/test/CodeGen"
        if not self.tests.exists():
            directory.mkdir(parents=True, exist_ok=True)
            paths = [f":/llvm/{path}" for path in ("test/CodeGen", "lib/CodeGen", "tools/llc")]
            clone.git("--work-tree", str(directory), "restore", "--source=main", *paths)
        shutil.copy(Path(__file__).parent / "speed/lit.cfg.py", self.tests)

    def compile_source(self, path: str, text: str, assertions: bool) -> Path:
        """Compiles text as if it were the file path, under llvm/."""
        result = self.directory / f"{Path(path).name}.o"
        flags = output(TOOLS / "llvm-config", "--cxxflags").split()
        flags += ["-O1" if assertions else "-DNDEBUG", "-w", "--no-default-config"]
        flags += ["-I", str((self.directory / "llvm" / path).parent)]
        output(TOOLS / "clang++", *flags, "-xc++", "-c", "-", "-o", result, input=text)
        return result

    def build_llc(self, path: str, text: str) -> Path:
        """The release's llc, with text and assertions in the file path."""
        driver = sorted((self.directory / "llvm/tools/llc").glob("*.cpp"))
        objects = [self.compile_source(path, text, assertions=True)]
        for source in [*driver, self.directory / "llvm" / LIVE_INTERVAL]:
            objects.append(self.directory / f"{source.name}.o")
            if not objects[-1].exists():
                name = str(source.relative_to(self.directory / "llvm"))
                self.compile_source(name, source.read_text(), assertions=name == LIVE_INTERVAL)
        libraries = sorted(TOOLS.parent.glob("lib/libLLVM*.a"))
        llc = self.directory / "llc-with-assertions"
        flags = ["--no-default-config", "-fuse-ld=lld", "-lz", "-lzstd", "-Wl,--gc-sections"]
        output(TOOLS / "clang++", *objects, *libraries, *flags, "-o", llc)
        return llc

    def find_failures(self, llc: Path, target: str, *flags: str) -> set[str]:
        """The tests of target that fail with the machine verifier, relative to CodeGen."""
        wrapper = self.directory / "bin/llc"
        wrapper.parent.mkdir(exist_ok=True)
        command = f'exec {shlex.quote(str(llc))} -verify-machineinstrs "$@"'
        wrapper.write_text(f"#!/bin/sh\nulimit -t 20\n{command}\n")
        wrapper.chmod(0o755)
        parameters = [f"-Dtools={wrapper.parent}:{TOOLS}", f"-Dtargets={target}"]
        result = subprocess.run(
            [TOOLS / "lit", "--succinct", *parameters, *flags, *self.list_directories(target)],
            capture_output=True,
            text=True,
            errors="replace",
        )
        if "Total Discovered Tests" not in result.stdout:
            raise BenchmarkError(f"llvm-lit failed: {result.stderr[-500:]}")
        return set(re.findall(r"^FAIL: CodeGen :: (\S+)", result.stdout, re.MULTILINE))

    def list_directories(self, target: str) -> Sequence[Path]:
        name = "SPARC" if target == "Sparc" else target
        names = [name, f"MIR/{name}", *(["Thumb", "Thumb2"] if target == "ARM" else [])]
        return [self.tests / each for each in names if (self.tests / each).exists()]
