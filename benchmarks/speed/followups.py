"""Times the commands that follow a finding: explain, reduce and --sweep."""

from __future__ import annotations

import json
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, Json
from benchmarks.edits import BenchmarkError
from benchmarks.findings import FAULTS, SLOWDOWNS, Fault
from benchmarks.speed.trials import TOOLS, Row, Trials, timed
from tests.testing.processes import ROOT, output

# The peer is stopped after this multiple of regbench's time.
MAX_PEER_RATIO = 4
REDUCTION_SECONDS, REDUCED_LINE_COUNT = 300, 60
TIMEOUT_STATUS = 124
SWEEP_FLAG, SWEEP_VALUES = "-regalloc-csr-first-time-cost", ("0", "1", "5", "20", "100")


def create_program_bench(trials: Trials) -> Bench:
    """Its suite has Lua's parser, and the whole of Lua as one module."""
    suite, objects = trials.folder / "lua", trials.folder / "lua-objects"
    if not suite.exists():
        suite.mkdir()
        objects.mkdir()
        for source in Path(output(ROOT / "scripts/programs-suite"), "lua").glob("*.c"):
            if source.stem != "luac":
                flags = ["-O2", "-emit-llvm", "-c"]
                output(TOOLS / "clang", *flags, source, "-o", objects / f"{source.stem}.bc")
        output(TOOLS / "llvm-link", *sorted(objects.iterdir()), "-o", suite / "lua.bc")
        (objects / "lparser.bc").rename(suite / "lparser.bc")
    return replace(trials.bench, targets=["X86"], suites=[str(suite)])


def time_explain(trials: Trials) -> Iterator[Row]:
    bench = create_program_bench(trials)
    head = bench.clone.branch("explained", SLOWDOWNS["library-call"])
    report = bench.run(head, "--layouts=1", "--no-assertions", "--no-verify")
    for name, case in (
        ("lparser.bc, with line tables to compile", "lparser.bc"),
        ("lua.bc", "lua.bc"),
        ("the same again", "lua.bc"),
    ):
        flags = ("--pass=Eliminate PHI", f"--case={case}")
        yield Row(f"explain: {name}", timed(lambda: bench.explain_pass(report, *flags)))  # noqa: B023
    for case in ("lparser.bc", "lua.bc"):
        compiler: list[str | Path] = [trials.llc, Path(bench.suites[0], case), "-o", "/dev/null"]
        seconds = timed(partial(output, bench.program, "count", "--", *compiler))
        yield Row(f"count: {case}", seconds, "native llc", timed(partial(output, *compiler)))


def read_command(script: Path) -> tuple[str, list[str]]:
    """The compiler and the arguments of a script that regbench wrote."""
    text = script.read_text()
    llc = shlex.split(text.partition("LLC=")[2].splitlines()[0])[0]
    return llc, shlex.split(text.splitlines()[-1])[2:-1]


def check_reduced_test(directory: Path) -> None:
    """The RUN line has to pass with the base's plain llc, and to fail with the head's."""
    test = directory / "reduced.ll"
    command = test.read_text().splitlines()[0].removeprefix("; RUN: ").replace("%s", str(test))
    for side, should_pass in (("base", True), ("head", False)):
        llc = Path(read_command(directory / f"{side}.sh")[0])
        result = subprocess.run(
            ["/bin/bash", "-o", "pipefail", "-c", command],
            env={"PATH": f"{llc.parent}:{TOOLS}"},
            capture_output=True,
        )
        if (result.returncode == 0) != should_pass:
            raise BenchmarkError(f"{test} exits with {result.returncode} on the {side}")


def run_with_timeout(command: list[str | Path], timeout: float) -> None:
    """timeout(1) also ends the test script and its compiler."""
    result = subprocess.run(["timeout", str(timeout), *command], capture_output=True, text=True)
    if result.returncode not in (0, TIMEOUT_STATUS):
        raise BenchmarkError(f"llvm-reduce failed: {result.stderr[-500:]}")


def time_plain_reduction(module: Path, reduced: Path, fault: Fault, timeout: float) -> float:
    """The script starts the base only if the head shows the fault, and skips symbolization."""
    commands = {}
    for side in ("base", "head"):
        llc, arguments = read_command(reduced / f"{side}.sh")
        commands[side] = f'{shlex.join([llc, *arguments])} <"$1"'
    if fault.message:
        test = f"{commands['head']} 2>&1 >/dev/null | grep -q '{fault.message}' && "
        test += f"{commands['base']} >/dev/null"
    else:
        test = f'a=$({commands["base"]}) && b=$({commands["head"]}) && [ "$a" != "$b" ]'
    script = reduced.with_suffix(".sh")
    script.write_text(f"#!/bin/sh\nexport LLVM_DISABLE_SYMBOLIZATION=1\nulimit -c 0\n{test}\n")
    script.chmod(0o755)

    command: list[str | Path] = [
        TOOLS / "llvm-reduce",
        f"--test={script}",
        module,
        "-o",
        reduced.with_suffix(".bc"),
    ]
    return timed(lambda: run_with_timeout(command, timeout))


def time_reduction(bench: Bench, case: str, name: str, reduced: Path) -> Iterator[Row]:
    seconds = timed(
        lambda: output(bench.program, "reduce", case, "--state", bench.state, "-o", reduced)
    )
    check_reduced_test(reduced)
    line_count = (reduced / "reduced.ll").read_text().count("\n")
    work = f"reduce: {name} in {Path(case).stem}"
    yield Row(work, seconds, target=REDUCTION_SECONDS)
    yield Row(f"{work}, lines", line_count, target=REDUCED_LINE_COUNT, unit="")
    module = Path(bench.suites[0], Path(case).stem + ".bc")
    timeout = MAX_PEER_RATIO * seconds
    peer_seconds = time_plain_reduction(module, reduced, FAULTS[name], timeout)
    peer = "llvm-reduce" if peer_seconds < timeout else "stopped peer"
    yield Row(work, seconds, peer, peer_seconds, 2)


def time_reductions(trials: Trials) -> Iterator[Row]:
    bench = create_program_bench(trials)
    for name, fault in FAULTS.items():
        head = bench.clone.branch(f"reduced-{name}", fault.edits)
        report = bench.run(head, "--layouts=1", "--no-assertions", may_crash=True)
        if [diff["kind"] for diff in report["diffs"]] != [fault.kind] * 2:
            raise BenchmarkError(f"the {name} fault does not give each input a {fault.kind}")
        for index, diff in enumerate(report["diffs"]):
            directory = trials.folder / f"{name}-{index}"
            yield from time_reduction(bench, diff["caseName"], name, directory)


def get_sweep_figures(report: Json) -> list[object]:
    costs = [(row["base"], row["head"]) for row in report["targets"]]
    return [costs, report["quality"], report["execution"]]


def time_sweep(trials: Trials) -> Iterator[Row]:
    bench = replace(trials.bench, targets=["RISCV"], suites=["programs", "execution"], quick=True)
    # Builds the compiler and the programs' IR for both contestants.
    bench.run("main")
    bench.forget_measurements()
    separate: list[Json] = []
    uncached = replace(bench, skip=False)
    peer_seconds = timed(
        lambda: separate.extend(
            uncached.run("main", f"--head-arg={SWEEP_FLAG}={value}") for value in SWEEP_VALUES
        )
    )
    # A finished run would answer an equal submission.
    output("rm", "-rf", bench.state / "postgres")
    points: list[Json] = []
    command = bench.command("main", f"--sweep={SWEEP_FLAG}={','.join(SWEEP_VALUES)}")
    seconds = timed(lambda: points.extend(json.loads(output(*command))["points"]))
    for point, report in zip(points, separate, strict=True):
        if get_sweep_figures(point["report"]) != get_sweep_figures(report):
            raise BenchmarkError(f"the sweep's figures for {point['value']} differ")
    yield Row("A sweep of five values on RISCV", seconds, "five runs", peer_seconds, 1 / 0.7)
