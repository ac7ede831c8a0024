"""Checks regbench's verdicts on another LLVM version than the installed release.

Exit status: 0 every verdict is right, 1 one is wrong, 2 something could not be measured.
"""

from __future__ import annotations

import argparse
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.bench import Clone, Json
from benchmarks.calibration.no_work import BRANCHES
from benchmarks.calibration.planted import PHI_ELIMINATION
from benchmarks.edits import Edit, insert_after
from tests.testing.processes import ROOT, output

ASSERTION = 'assert(MF.size() < 3 && "injected assertion");'


def list_verdicts(report: Json) -> set[tuple[str, str]]:
    rows = [*report["passes"], report["total"] | {"name": "total"}]
    flagged = ("VERDICT_SLOWER", "VERDICT_FASTER")
    return {(row["name"], row["verdict"]) for row in rows if row["verdict"] in flagged}


def has_slowdown_alone(report: Json) -> bool:
    verdicts = list_verdicts(report) - {("total", "VERDICT_SLOWER")}
    return verdicts == {(PHI_ELIMINATION.row, "VERDICT_SLOWER")} and not report["diffs"]


def has_no_verdict(report: Json) -> bool:
    return bool(report["passes"]) and not list_verdicts(report) and not report["diffs"]


def has_failed_assertion(report: Json) -> bool:
    return any("injected assertion" in group["message"] for group in report["diffGroups"])


def has_equal_units(report: Json) -> bool:
    """Only a build's register tables can tell that two lists of live-ins are equal."""
    kinds = {diff["kind"] for diff in report["diffs"]}
    return (
        "DIFF_KIND_LIVEINS_SAME_UNITS" in kinds and "DIFF_KIND_LIVEINS_CHANGED_UNITS" not in kinds
    )


# A trial with no edits applies the example patch of its name.
TRIALS: dict[str, tuple[Sequence[Edit], Callable[[Json], bool]]] = {
    "livein-units": ([], has_equal_units),
    "slowdown": (PHI_ELIMINATION.slowed(20), has_slowdown_alone),
    "assertion": (
        [insert_after(PHI_ELIMINATION.file, PHI_ELIMINATION.anchor, ASSERTION)],
        has_failed_assertion,
    ),
    **{name: (BRANCHES[name], has_no_verdict) for name in ("option-first", "string", "dead-class")},
}


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m benchmarks.upstream", description=__doc__)
    parser.add_argument(
        "repository", type=Path, help="a clone of llvm-project, whose main is the base"
    )
    parser.add_argument("--trial", action="append", choices=TRIALS, help="default: all")
    parser.add_argument("--regbench", type=Path, default=ROOT / "build/bin/regbench")
    options, run_flags = parser.parse_known_args()
    directory = ROOT / "build/upstream.git"
    has_wrong_verdict = False
    try:
        shutil.rmtree(directory, ignore_errors=True)
        clone = Clone(directory, options.repository)
        for name in options.trial or TRIALS:
            edits, is_right = TRIALS[name]
            head = clone.branch(name, edits) if edits else clone.example(name)
            revisions = ["--repo", clone.folder, "--base=main", "--head", head]
            flags = ["--suite=codegen", "--format=json", *run_flags]
            report = json.loads(output(options.regbench, "run", *revisions, *flags))
            verdict = "right" if is_right(report) else f"WRONG: {list_verdicts(report)}"
            counts = f"{report['coverage']['casesRun']} cases, {len(report['diffs'])} diffs"
            print(f"{name}: {counts}, {verdict}", flush=True)
            has_wrong_verdict |= not is_right(report)
    except (OSError, RuntimeError) as error:
        print(f"upstream: {error}", file=sys.stderr)
        return 2
    return int(has_wrong_verdict)


if __name__ == "__main__":
    sys.exit(main())
