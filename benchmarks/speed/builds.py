"""Times builds beside Ninja, and on one and two workers."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, Clone
from benchmarks.calibration.planted import PHI_ELIMINATION
from benchmarks.edits import BenchmarkError, append, insert_after
from benchmarks.speed.fleet import Fleet
from benchmarks.speed.trials import TOOLS, Row, Trials, select_median_pair, timed
from tests.testing.processes import ROOT, output

# The release's smallest back end.
SMALL_TARGET = "MSP430"
SMALL_TRIPLE = "msp430"


def add_field(clone: Clone, header: str, anchor: str) -> str:
    """Commits a new data member that no cached object has, and gives the branch's name."""
    name = f"Added{time.time_ns()}"
    edit = insert_after(f"../include/llvm/CodeGen/{header}", anchor, f"int {name} = 0;")
    return clone.branch(name, [edit])


def run_build_benchmark(bench: Bench, head: str) -> list[float]:
    commits = bench.clone.git("rev-parse", "main", head).split()
    arguments: list[str | Path] = [bench.state, bench.clone.folder, SMALL_TARGET, *commits]
    return list(map(float, output(ROOT / "build/bin/build-benchmark", *arguments).split()))


def create_upstream_bench(trials: Trials, repository: Path | None, option: str) -> Bench:
    if not repository:
        raise BenchmarkError(f"this group needs {option}")
    clone = Clone(trials.folder / f"{repository.stem}-clone.git", repository)
    state = trials.folder / f"{repository.stem}-state"
    return replace(trials.bench, clone=clone, state=state, targets=[SMALL_TARGET])


def time_sample(trials: Trials) -> Iterator[Row]:
    bench = create_upstream_bench(trials, trials.old_llvm, "--old-llvm")
    unit_count, seconds, peer_seconds = run_build_benchmark(bench, "main")
    yield Row(f"{unit_count:.0f} units of a cold baseline", seconds, "ninja", peer_seconds, 2)


def time_header_push(trials: Trials) -> Iterator[Row]:
    bench = replace(
        trials.bench, targets=[SMALL_TARGET], suites=[trials.create_tiny_suite(SMALL_TRIPLE)]
    )
    bench.run("main")
    first, further = (
        add_field(bench.clone, "MachineBasicBlock.h", "Instructions Insts;") for _ in range(2)
    )
    unit_count, peer_seconds = run_build_benchmark(bench, first)
    seconds = timed(lambda: bench.run(further, "--no-assertions"))
    work = f"A field in MachineBasicBlock, {unit_count:.0f} units"
    yield Row(work, seconds, "ninja", peer_seconds, 2)


def configure_build(bench: Bench, source: Path) -> Path:
    """A new build directory with the flags of a cached baseline, and LLVM's own defaults."""
    shutil.rmtree(source, ignore_errors=True)
    output("git", "clone", "-q", "--shared", "--branch=main", bench.clone.folder, source)
    options = {
        "CMAKE_BUILD_TYPE": "Release",
        "LLVM_TARGETS_TO_BUILD": ";".join(bench.targets),
        "LLVM_USE_LINKER": "lld",
        "LLVM_ENABLE_RTTI": "ON",
        "LLVM_ENABLE_WARNINGS": "OFF",
        "LLVM_INCLUDE_BENCHMARKS": "OFF",
        "LLVM_INCLUDE_EXAMPLES": "OFF",
        "LLVM_INCLUDE_DOCS": "OFF",
        "LLVM_INCLUDE_TESTS": "OFF",
    }
    for language, compiler in (("C", "clang"), ("CXX", "clang++")):
        options[f"CMAKE_{language}_COMPILER"] = str(TOOLS / compiler)
        options[f"CMAKE_{language}_FLAGS"] = "--no-default-config"
        options[f"CMAKE_{language}_FLAGS_RELEASE"] = "-O2 -DNDEBUG"
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    output("cmake", "-GNinja", "-S", source / "llvm", "-B", source / "build", *definitions)
    return source / "build"


def time_cold_baseline(trials: Trials) -> Iterator[Row]:
    bench = create_upstream_bench(trials, trials.new_llvm, "--new-llvm")
    directory = configure_build(bench, trials.folder / "checkout")
    shutil.rmtree(bench.state, ignore_errors=True)
    build: list[str | Path] = [bench.program, "baseline", "build", "main", "--no-assertions"]
    build += ["--repo", bench.clone.folder, f"--targets={SMALL_TARGET}", "--state", bench.state]
    seconds = timed(lambda: output(*build))
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    peer_seconds = timed(lambda: output("ninja", "-C", directory, jobs, "llc"))
    yield Row("A cold baseline", seconds, "ninja llc", peer_seconds, 1)

    output("ninja", "-C", directory, "FileCheck", "not", "count")
    suites = ["codegen", "programs", "scaling", "execution"]
    bench = replace(bench, state=trials.folder / "build-dir-state", quick=True, suites=suites)
    shutil.rmtree(bench.state, ignore_errors=True)
    head = bench.clone.branch("slower", PHI_ELIMINATION.slowed(20))
    seconds = timed(lambda: bench.run(head, "--build-dir", str(directory)))
    yield Row("The first --quick verdict with --build-dir", seconds, "ninja llc", peer_seconds, 20)


def time_cached_push(trials: Trials) -> Iterator[Row]:
    """It builds the baseline unless the group `baseline` has run."""
    cached = create_upstream_bench(trials, trials.new_llvm, "--new-llvm")

    def time_push(bench: Bench, weight: int) -> float:
        bench = replace(bench, targets=[SMALL_TARGET], quick=True)
        # No stored result has a compiler with this variable.
        unique = append(PHI_ELIMINATION.file, f"int Added{time.time_ns()} = 1;")
        head = bench.clone.branch(f"push-{weight}", [*PHI_ELIMINATION.slowed(weight), unique])
        return timed(lambda: bench.run(head, "--no-assertions"))

    weights = range(20, 24)
    pairs = [(time_push(cached, weight), time_push(trials.bench, weight)) for weight in weights]
    seconds, peer_seconds = select_median_pair(pairs[1:])
    yield Row("A further push, cached baseline", seconds, "package baseline", peer_seconds, 1 / 1.2)


def time_spread_build(trials: Trials) -> Iterator[Row]:
    flags = [
        f"--targets={SMALL_TARGET}",
        f"--suite={trials.create_tiny_suite(SMALL_TRIPLE)}",
        "--no-assertions",
    ]
    header, anchor = "TargetLowering.h", "const TargetMachine &TM;"
    seconds = []
    with Fleet(trials.bench, trials.folder) as fleet:
        workers = [
            fleet.add_worker(fleet.folder / f"worker-{core}", "-j1", core=core)
            for core in sorted(os.sched_getaffinity(0))[:2]
        ]
        fleet.wait_for_workers(2)
        # The first push also compiles the base's units.
        fleet.submit(add_field(trials.bench.clone, header, anchor), *flags)
        for worker in reversed(workers):
            head = add_field(trials.bench.clone, header, anchor)
            seconds.append(timed(partial(fleet.submit, head, *flags)))
            worker.process.terminate()
            worker.process.wait()
    yield Row(f"A field in {header}, two workers", seconds[0], "one worker", seconds[1], 1.8)
