"""Checks that a run that skips cases finds just what a whole run finds."""

from __future__ import annotations

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from benchmarks.bench import Bench, Json
from benchmarks.calibration.trials import Outcome, label
from benchmarks.edits import Edit

# The targets that each example branch is tried on.
EXAMPLES = {
    "livein-units": ["ARM", "X86"],
    "split-critical-edges": ["ARM", "X86"],
    "subreg-no-shortcut": ["X86", "RISCV", "Hexagon"],
    "stale-live-intervals": ["X86", "AMDGPU"],
    "bit-tracker-twice": ["X86", "Hexagon"],
}
SEEDS = 6
SIZE_REDUCTION = "Target/ARM/Thumb2SizeReduction.cpp"
INSTRUCTIONS = "Target/ARM/ARMBaseInstrInfo.cpp"
ISLANDS = "Target/ARM/ARMConstantIslandPass.cpp"
BRANCHES = "CodeGen/BranchFolding.cpp"


@dataclass(frozen=True)
class Mutation:
    """Replaces one match of a pattern in one of the files."""

    files: tuple[str, ...]
    pattern: str
    replacement: Callable[[re.Match[str]], str]

    def edit(self, seed: str) -> Edit:
        choice = random.Random(seed)

        def rewrite(text: str) -> str:
            match = choice.choice(list(re.finditer(self.pattern, text, re.MULTILINE)))
            return text[: match.start()] + self.replacement(match) + text[match.end() :]

        return Edit(choice.choice(self.files), rewrite)


MUTATIONS = {
    # Any case that enters the function then has a diff, so a wrong skip always shows.
    "entry": Mutation(
        (SIZE_REDUCTION, INSTRUCTIONS, ISLANDS, BRANCHES),
        r"^(?:static )?(?:bool|void|unsigned) [\w:]+\([^;{]*\{$",
        lambda match: match[0] + ' errs() << "entered\\n";',
    ),
    "answer": Mutation(
        (SIZE_REDUCTION, INSTRUCTIONS), r"^    +return true;", lambda _: "return false;"
    ),
    "table": Mutation((SIZE_REDUCTION, INSTRUCTIONS), r"^ *\{ *ARM::\w+,.*\},$", lambda _: ""),
    "default": Mutation(
        (SIZE_REDUCTION, ISLANDS, BRANCHES),
        r"cl::init\((true|-?\d+)\)",
        lambda match: "cl::init(false)" if match[1] == "true" else "cl::init(20)",
    ),
}


def _findings(report: Json) -> set[str]:
    found = {f"{diff['caseName']} is {diff['kind']}" for diff in report["diffs"]}
    found |= {f"{key} is {report[key]['verdict']}" for key in ("total", "geomean")}
    for section in ("targets", "suites", "passes", "growth"):
        found |= {f"{label(entry)} is {entry['verdict']}" for entry in report[section]}
    return found


def _compare(bench: Bench, head: str) -> Outcome:
    # Stored runs would change the cases that --quick adds.
    bench.forget_measurements()
    skipping, whole = replace(bench, skip=True).run(head), bench.run(head)
    coverage = skipping["coverage"]
    return Outcome(
        f"{coverage['casesUnaffected']} of {coverage['casesRun']} cases skipped, "
        f"{len(whole['diffs'])} diffs",
        [f"only when skipping: {one}" for one in _findings(skipping) - _findings(whole)]
        + [f"only in the whole run: {one}" for one in _findings(whole) - _findings(skipping)],
    )


def example(bench: Bench, name: str) -> Outcome:
    return _compare(replace(bench, targets=EXAMPLES[name]), bench.clone.example(name))


def seeded(bench: Bench, kind: str, name: str) -> Outcome:
    head = bench.clone.branch(name, [MUTATIONS[kind].edit(name)])
    return _compare(replace(bench, targets=["ARM"]), head)
