"""Seeded one-line mutations, each judged by llvm-lit with assertions and the verifier."""

from __future__ import annotations

import random
import re
from dataclasses import replace
from functools import cached_property
from hashlib import sha256

from benchmarks.bench import Bench, Json
from benchmarks.calibration.trials import Outcome
from benchmarks.edits import Edit
from benchmarks.lit import LitTree

COUNT = 40
# Their suites are larger than the --quick sample, and small enough for 40 runs.
TARGETS = ("SystemZ", "LoongArch")
FILES = (
    "LivePhysRegs.cpp",
    "MachineCopyPropagation.cpp",
    "BranchFolding.cpp",
    "RegAllocFast.cpp",
    "LiveVariables.cpp",
)
CONDITION = re.compile(r"^( +if \()([^=;\n]|[=!<>]=)+\)( \{)?$", re.MULTILINE)
MIN_QUICK_RATE = 0.9


def invert_condition(text: str, seed: int) -> str:
    matches = [
        each for each in CONDITION.finditer(text) if each[0].count("(") == each[0].count(")")
    ]
    match = random.Random(seed).choice(matches)
    end = match.start() + match[0].rindex(")")
    return f"{text[: match.end(1)]}!({text[match.end(1) : end]}){text[end:]}"


def warns_of_unrun_cases(report: Json) -> bool:
    files = report["changeCoverage"]["files"]
    return any(file["unexecutedLines"] for file in files) or report["coverage"]["casesOmitted"] > 0


class Mutations:
    def __init__(self, bench: Bench) -> None:
        self.bench = replace(bench, skip=True, suites=["codegen"])
        self.known_failures: dict[str, set[str]] = {}
        # For each mutation that llvm-lit finds, whether --quick does.
        self.quick_results: list[bool] = []

    @cached_property
    def tree(self) -> LitTree:
        return LitTree(self.bench.clone, self.bench.reports.parent / "lit")

    def run_lit(self, path: str, text: str, mutant: str, target: str) -> str:
        """The first test that passes with text in the file path and fails with mutant."""
        if target not in self.known_failures:
            llc = self.tree.build_llc(path, text)
            self.known_failures[target] = self.tree.find_failures(llc, target)
        excluded = "|".join(map(re.escape, sorted(self.known_failures[target]))) or "^$"
        llc = self.tree.build_llc(path, mutant)
        flags = [f"--filter-out={excluded}", "--max-failures=1"]
        return min(self.tree.find_failures(llc, target, *flags), default="")

    def find_lit_failure(self, file: str, target: str, seed: int) -> str:
        """A test that the mutation makes fail, or the empty string.

        The result does not depend on regbench, so it is cached by target and mutated source.
        """
        path = f"lib/CodeGen/{file}"
        text = self.bench.clone.git("show", f"main:llvm/{path}", strip=False)
        mutant = invert_condition(text, seed)
        cache_file = self.tree.directory / f"{target}-{sha256(mutant.encode()).hexdigest()}.txt"
        if not cache_file.exists():
            cache_file.write_text(self.run_lit(path, text, mutant, target))
        return cache_file.read_text()

    def run_trial(self, name: str, seed: int) -> Outcome:
        file, target = FILES[seed % len(FILES)], TARGETS[seed % len(TARGETS)]
        failure = self.find_lit_failure(file, target, seed)
        if not failure:
            return Outcome(f"{file} on {target}: llvm-lit finds nothing")
        edit = Edit(f"CodeGen/{file}", lambda text: invert_condition(text, seed))
        head = self.bench.clone.branch(name, [edit])
        bench = replace(self.bench, targets=[target])
        # Stored runs would tell --quick which cases reach the change.
        bench.forget_measurements()
        quick = replace(bench, quick=True).run(head, "--layouts=1", may_crash=True)
        # A default run judges each case alone, so the failing test stands for the whole suite.
        default = replace(bench, quick=False).run(
            head, "--layouts=1", f"--filter={failure}", may_crash=True
        )
        self.quick_results.append(bool(quick["diffs"]))
        outcome = Outcome(
            f"{file} on {target}: {failure}; {len(quick['diffs'])} diffs with --quick"
        )
        files = {diff["file"] for diff in default["diffs"]}
        outcome.require(
            f"llvm/test/CodeGen/{failure}" in files, f"{failure} fails, and has no diff"
        )
        outcome.require(
            bool(quick["diffs"]) or warns_of_unrun_cases(quick), "--quick does not warn"
        )
        return outcome

    def summarize(self, _name: str) -> Outcome:
        found_count, count = sum(self.quick_results), len(self.quick_results)
        outcome = Outcome(f"--quick finds {found_count} of the {count} that llvm-lit finds")
        outcome.require(found_count >= MIN_QUICK_RATE * count > 0, "--quick finds too few")
        return outcome
