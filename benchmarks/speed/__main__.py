"""Times regbench beside its peers, on a machine that does nothing else.

Exit status: 0 every target is met, 1 one is missed, 2 something could not be measured.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.bench import Bench, Clone
from benchmarks.calibration.planted import TARGET_TESTS
from benchmarks.speed import builds, followups
from benchmarks.speed.trials import Row, Trials
from tests.testing.processes import ROOT

GROUPS = {
    "counter": Trials.counter,
    "suites": Trials.suites,
    "checks": Trials.checks,
    "push": Trials.push,
    "execution": Trials.time_execution,
    "workers": Trials.workers,
    "size": Trials.size,
    "explain": followups.time_explain,
    "reduce": followups.time_reductions,
    "sweep": followups.time_sweep,
}
# These take up to an hour each, so they run only on request.
BUILD_GROUPS = {
    "sample": builds.time_sample,
    "baseline": builds.time_cold_baseline,
    "cached-push": builds.time_cached_push,
    "header-push": builds.time_header_push,
    "spread": builds.time_spread_build,
}


def describe(row: Row) -> str:
    text = f"{row.work:<46}{row.cost:8.2f} {row.unit:<3}"
    if row.peer:
        text += f" {row.peer:<17}{row.peer_cost:8.2f} {row.unit:<3}{row.peer_cost / row.cost:7.2f}x"
    if row.target:
        goal = f"at least {row.target:g}x" if row.peer else f"at most {row.target:g} {row.unit}"
        text = f"{text:<98}{goal}: {'met' if row.met else 'MISSED'}"
    return text


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--group", action="append", choices=GROUPS | BUILD_GROUPS, help=f"repeatable; default: {', '.join(GROUPS)}")
    add("--target", action="append", choices=TARGET_TESTS, help="repeatable; default: all")
    add("--regbench", type=Path, default=ROOT / "build/bin/regbench", help="the program to time")
    add("--old-llvm", type=Path, help="a clone whose main has no precompiled headers, such as 19")
    add("--new-llvm", type=Path, help="a clone whose main is LLVM 23 or later")
    add("--work", type=Path, help="keeps the builds there; default: a temporary directory")
    options = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory(prefix="regbench-speed-") as name:
        folder = (options.work or Path(name)).resolve()
        folder.mkdir(exist_ok=True)
        # PostgreSQL runs as a user of its own under root.
        folder.chmod(0o755)
        try:
            bench = Bench(
                program=options.regbench,
                clone=Clone(folder / "llvm.git"),
                state=folder / "state",
                reports=ROOT / "build/speed",
                targets=options.target or list(TARGET_TESTS),
                suites=["codegen"],
                quick=False,
                skip=True,
            )
            trials = Trials(bench, folder, options.old_llvm, options.new_llvm)
            for group in options.group or GROUPS:
                for row in (GROUPS | BUILD_GROUPS)[group](trials):
                    print(describe(row), flush=True)
                    missed |= not row.met
        except (OSError, RuntimeError) as error:
            print(f"speed: {error}", file=sys.stderr)
            return 2
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
