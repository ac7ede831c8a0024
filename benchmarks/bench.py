"""Commits edits to a scratch clone of the LLVM release, and runs regbench on them."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.edits import BenchmarkError, Edit
from tests.testing.processes import ROOT, output
from tests.testing.repository import Repository, clone_release

# A report in proto3 JSON, or a part of one.
Json = dict[str, Any]


class Clone(Repository):
    def __init__(self, directory: Path, origin: Path | None = None) -> None:
        """A clone of the repository origin, or else of the release."""
        directory = directory.resolve()
        super().__init__(directory, date="2000-01-01T00:00:00Z")
        if not origin:
            clone_release(directory)
        elif not directory.exists():
            output("git", "clone", "-q", "--bare", "--shared", "--", origin, directory)

    def branch(self, name: str, edits: Sequence[Edit]) -> str:
        """Points the branch at one commit on top of main, and returns its name."""
        files: dict[str, str] = {}
        for edit in edits:
            path = os.path.normpath(f"llvm/lib/{edit.file}")
            before = files.get(path) or self.git("show", f"main:{path}", strip=False)
            files[path] = edit.rewrite(before)
        self.commit(name, files, subject=name)
        return name

    def example(self, name: str) -> str:
        """As branch, for a patch in examples/."""
        self.commit(name, {}, subject=name, patch=ROOT / f"examples/{name}.patch")
        return name


@dataclass(frozen=True)
class Bench:
    program: Path
    clone: Clone
    state: Path
    # Each run's report is kept here, to be looked into after a miss.
    reports: Path
    targets: Sequence[str]
    suites: Sequence[str]
    quick: bool
    # Whether stored and inferred results may answer.
    skip: bool = False

    def command(
        self, head: str, *flags: str, base: str = "main", suites: Sequence[str] = ()
    ) -> list[str | Path]:
        command: list[str | Path] = [self.program, "run", "--repo", self.clone.folder]
        command += ["--base", base, "--head", head, "--targets", ",".join(self.targets)]
        command += ["--state", self.state, "--format", "json", *flags]
        for suite in suites or self.suites:
            command += ["--suite", suite]
        return command + ["--quick"] * self.quick + ["--no-skip"] * (not self.skip)

    def forget_measurements(self) -> None:
        shutil.rmtree(self.state / "worker/measurements", ignore_errors=True)

    def run(
        self,
        head: str,
        *flags: str,
        base: str = "main",
        suites: Sequence[str] = (),
        may_crash: bool = False,
    ) -> Json:
        text = output(*self.command(head, *flags, base=base, suites=suites))
        self.reports.mkdir(parents=True, exist_ok=True)
        (self.reports / f"{head}{'-skipping' * self.skip}.json").write_text(text, encoding="utf-8")
        report: Json = json.loads(text)
        if not report.get("passes") and not may_crash:
            raise BenchmarkError("no pass was measured")
        return report

    def explain_pass(self, report: Json, *flags: str) -> Json:
        command = ["explain", report["run"], "--state", self.state, "--format=json", *flags]
        explanation: Json = json.loads(output(self.program, *command))
        return explanation
