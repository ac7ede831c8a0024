"""Checks regbench's verdicts on LLVM branches whose true effect is known.

Exit status: 0 every verdict is right, 1 one is missed, 2 a branch could not be measured.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, Clone
from benchmarks.calibration import lines, miscompiles, mutations, no_work, planted, real_edits, reverts, skipping, trials
from benchmarks.edits import BenchmarkError
from benchmarks.findings import SLOWDOWNS
from tests.testing.processes import ROOT

GROUPS = ("no-work", "planted", "line", "growth", "trade-off", "skip", "mutation", "real-edit", "revert", "miscompile", "harmless", "slower-code")


@dataclass(frozen=True)
class Trial:
    group: str
    name: str
    run: Callable[[str], trials.Outcome]
    # Why the chosen targets cannot show it.
    obstacle: str = ""


def all_trials(bench: Bench, programs: list[str]) -> Iterator[Trial]:
    for name in no_work.BRANCHES:
        yield Trial("no-work", name, partial(trials.without_work, bench))
    for site in planted.SITES:
        slowdowns = trials.Slowdowns(bench, site)
        obstacle = "" if slowdowns.targets else f"needs {' or '.join(site.targets)}"
        for percent in planted.PERCENTS:
            run = partial(slowdowns.trial, percent=percent)
            yield Trial("planted", f"{site.name}-{percent}", run, obstacle)
    for name in SLOWDOWNS:
        yield Trial("line", name, partial(lines.run_trial, bench))
    yield Trial("growth", "all-pairs", partial(trials.all_pairs, bench))
    obstacle = "" if len(bench.targets) > 1 else "needs two targets"
    yield Trial("trade-off", "trade-off", partial(trials.trade_off, bench), obstacle)
    for name in skipping.EXAMPLES:
        yield Trial("skip", name, partial(skipping.example, bench))
    for seed in range(skipping.SEEDS):
        for kind in skipping.MUTATIONS:
            yield Trial("skip", f"{kind}-{seed}", partial(skipping.seeded, bench, kind))
    mutants = mutations.Mutations(bench)
    for seed in range(mutations.COUNT):
        yield Trial("mutation", f"mutation-{seed}", partial(mutants.run_trial, seed=seed))
    yield Trial("mutation", "mutation-quick", mutants.summarize)
    for name in real_edits.EDITS:
        yield Trial("real-edit", name, partial(real_edits.run_trial, bench))
    for name in reverts.REVERTS:
        yield Trial("revert", name, partial(reverts.run_trial, bench))
    executions = miscompiles.Executions(bench, programs)
    obstacle = "" if executions.bench.targets else "needs a target that can be executed"
    for name in miscompiles.FAULTS:
        yield Trial("miscompile", name, executions.run_fault, obstacle)
    for flag in miscompiles.HARMLESS_FLAGS:
        run_harmless = partial(executions.run_harmless, flag=flag)
        yield Trial("harmless", flag.lstrip("-"), run_harmless, obstacle)
    yield Trial("slower-code", "slower-code", executions.run_slower_code, obstacle)


def parse_targets(text: str) -> list[str]:
    known = {target.lower(): target for target in planted.TARGET_TESTS}
    try:
        return list(dict.fromkeys(known[name.strip().lower()] for name in text.split(",")))
    except KeyError as error:
        raise argparse.ArgumentTypeError(f"{error} is not one of {', '.join(known.values())}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m benchmarks.calibration", description=__doc__)
    add = parser.add_argument
    add("--group", action="append", default=[], choices=GROUPS, help="repeatable; default: all")
    add("--branch", action="append", default=[], help="one branch of --list; repeatable")
    add("--list", action="store_true", help="name the branches and run nothing")
    add("--targets", type=parse_targets, default=list(planted.TARGET_TESTS), help="as X86,ARM")
    add("--suite", action="append", help="repeatable; default: codegen (growth uses scaling)")
    add("--filter", action="append", default=[], help="the programs to execute; repeatable")
    add("--quick", action="store_true", help="run the fixed sample of each suite")
    add("--regbench", type=Path, default=ROOT / "build/bin/regbench", help="the program to check")
    add("--work", type=Path, default=ROOT / "build/calibration", help="for the clone and reports")
    add("--state", type=Path, help="regbench's state folder; default: state under --work")
    return parser.parse_args()


def choose(known: list[Trial], groups: list[str], names: list[str]) -> list[Trial]:
    for name in set(names) - {trial.name for trial in known}:
        raise BenchmarkError(f"there is no branch {name}; see --list")
    if not groups and not names:
        return known
    return [trial for trial in known if trial.group in groups or trial.name in names]


def print_row(name: str, result: str, seconds: str, measured: str) -> None:
    print(f"{name:<22} {result:<7} {seconds:>7}  {measured}", flush=True)


def run_trials(chosen: list[Trial]) -> int:
    results: list[str] = []
    print_row("branch", "result", "seconds", "measured")
    for trial in chosen:
        start = time.monotonic()
        result, outcome = "skipped", trials.Outcome(trial.obstacle)
        try:
            if not trial.obstacle:
                outcome = trial.run(trial.name)
                result = "MISS" if outcome.misses else "ok"
        except (OSError, RuntimeError) as error:
            result, outcome = "ERROR", trials.Outcome(str(error))
        print_row(trial.name, result, f"{time.monotonic() - start:.0f}", outcome.measured)
        for miss in outcome.misses:
            print_row("", "", "", miss)
        results.append(result)
    print(", ".join(f"{results.count(kind)} {kind.lower()}" for kind in dict.fromkeys(results)))
    if "ERROR" in results or set(results) == {"skipped"}:
        return 2
    return 1 if "MISS" in results else 0


def main() -> int:
    options = parse_options()
    try:
        bench = Bench(
            program=options.regbench,
            clone=Clone(options.work / "llvm.git"),
            state=options.state or options.work / "state",
            reports=options.work / "reports",
            targets=options.targets,
            suites=options.suite or ["codegen"],
            quick=options.quick,
        )
        chosen = choose(list(all_trials(bench, options.filter)), options.group, options.branch)
    except (OSError, RuntimeError) as error:
        print(f"calibration: {error}", file=sys.stderr)
        return 2
    if not options.list:
        return run_trials(chosen)
    for trial in chosen:
        print(f"{trial.group:<10} {trial.name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
