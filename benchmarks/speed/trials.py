"""Each piece of work that is timed, beside its peer."""

from __future__ import annotations

import random
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.calibration.planted import PHI_ELIMINATION
from benchmarks.edits import BenchmarkError, append, insert_after
from benchmarks.lit import LitTree
from benchmarks.speed.fleet import Fleet
from tests.testing.processes import ROOT, output

TOOLS = Path("/usr/lib/llvm-22/bin")
RUN_LINE = "; RUN: llc -mtriple={triple} < %s\n"
EMPTY_FUNCTION = "define void @f() { ret void }"
GIGABYTE_IN_MIB = 953
BLOCKS = "CodeGen/MachineBasicBlock.cpp"
# In MachineBasicBlock::splitAt.
RARE_EDIT = insert_after(BLOCKS, "iterator SplitPoint(&MI);", 'asm volatile("nop");')


@dataclass(frozen=True)
class Row:
    work: str
    cost: float
    peer: str = ""
    peer_cost: float = 0
    # The highest cost or, with a peer, the least ratio of its cost to ours. 0 for no target.
    target: float = 0
    unit: str = "s"

    @property
    def met(self) -> bool:
        if self.peer:
            return self.peer_cost / self.cost >= self.target
        return not self.target or self.cost <= self.target


def timed(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def select_median_pair(pairs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The pair of times with the median ratio."""
    return sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]


def peak_mib(pid: int) -> float:
    """Of the process without its children. 0 once it has ended."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def time_and_peak(command: Sequence[str | Path]) -> tuple[float, float]:
    start, peak = time.monotonic(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_mib(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
    if process.returncode:
        raise BenchmarkError(f"this failed: {shlex.join(map(str, command))}")
    return time.monotonic() - start, peak


def folders_of(target: str) -> list[str]:
    return [target, "Thumb", "Thumb2"] if target == "ARM" else [target]


class Trials:
    def __init__(self, bench: Bench, folder: Path, old_llvm: Path | None, new_llvm: Path | None) -> None:
        self.bench = bench
        self.old_llvm = old_llvm
        self.new_llvm = new_llvm
        self.folder = folder
        self.measurements = bench.state / "worker/measurements"

    def create_tiny_suite(self, triple: str) -> str:
        """A suite of one empty function, so that a run is nearly all build."""
        (directory := self.folder / "tiny").mkdir(exist_ok=True)
        (directory / "empty.ll").write_text(RUN_LINE.format(triple=triple) + EMPTY_FUNCTION)
        return str(directory)

    def _build(self, head: str) -> Path:
        """Builds both sides by running one small file, and gives the base's llc."""
        self.bench.run(head, suites=[self.create_tiny_suite("arm")])
        case = Path(tempfile.mkdtemp(dir=self.folder)) / "case"
        reproduce = [self.bench.program, "reproduce", "--state", self.bench.state]
        output(*reproduce, "tiny/empty.ll:1", "-o", case)
        script = (case / "base/run.sh").read_text()
        return Path(shlex.split(script.partition("LLC=")[2].splitlines()[0])[0])

    @cached_property
    def llc(self) -> Path:
        (tools := self.folder / "tools").mkdir()
        # Valgrind cannot read the little debug information that it has.
        output(TOOLS / "llvm-objcopy", "--strip-debug", self._build("main"), tools / "llc")
        return tools / "llc"

    @cached_property
    def unreached(self) -> str:
        """A branch that no case reaches, so that the base runs alone and is stored."""
        return self.bench.clone.branch("unreached", [append(BLOCKS, "// A comment.")])

    def counter(self) -> Iterator[Row]:
        source = ["-xc", "/dev/null", "-w", "-g"]
        for name in ("image", "image_write", "image_resize", "truetype", "sprintf", "dxt"):
            source += [f"-DSTB_{name.upper()}_IMPLEMENTATION", "-include", f"stb/stb_{name}.h"]
        seed = random.randrange(10**6)
        inputs = {
            "six stb libraries": [TOOLS / "clang", "-O3", "-S", "-emit-llvm", *source, "-o-"],
            f"llvm-stress -seed={seed}": [TOOLS / "llvm-stress", "-size=9000", f"-seed={seed}"],
        }
        for name, command in inputs.items():
            (file := self.folder / "large.ll").write_text(output(*command))
            compile = [self.llc, "-mtriple=x86_64", "-O2", file, "-o", "-"]
            table = output(ROOT / "build/bin/counter-benchmark", "3", *compile)
            native, cold, _ = map(float, re.findall(r"([\d.]+) s", table))
            yield Row(f"Counting {name}", cold, "native llc", native, 1 / 1.25)
            if "stb" in name and shutil.which("valgrind"):
                for tool in ("cachegrind", "callgrind"):
                    peer = ["valgrind", f"--tool={tool}", f"--{tool}-out-file=/dev/null"]
                    seconds = timed(lambda: output(*peer, "--cache-sim=no", *compile))
                    yield Row(f"Counting {name}", cold, tool, seconds, 2)

    def _lit(self, target: str) -> float:
        tests = self.folder / "llvm/test/CodeGen"
        if not tests.exists():
            checkout = ["--work-tree", str(self.folder), "restore", "--source=main"]
            self.bench.clone.git(*checkout, ":/llvm/test/CodeGen")
            shutil.copy(Path(__file__).with_name("lit.cfg.py"), tests)
        names = [*folders_of(target), f"MIR/{target}"]
        command: list[str | Path] = [TOOLS / "lit", "--quiet", "--ignore-fail"]
        command += [f"-Dtools={self.llc.parent}:{TOOLS}", f"-Dtargets={target}"]
        command += [tests / name for name in names if (tests / name).exists()]
        return timed(lambda: output(*command))

    def _one_side(self, target: str, stored: set[Path]) -> float:
        """Of the measurements that are stored, only these may answer."""
        for file in set(self.measurements.glob("*/*")) - stored:
            file.unlink()
        shutil.rmtree(self.bench.state / "postgres")
        self._build(self.unreached)
        filters = [f"--filter={name}" for name in folders_of(target)]
        return timed(lambda: self.bench.run(self.unreached, *filters))

    def suites(self) -> Iterator[Row]:
        self._build(self.unreached)
        whole = 0.0
        for target in self.bench.targets:
            # A shared machine's speed drifts, so the close contests take turns.
            goal, rounds = (2, 3) if target in ("ARM", "Hexagon") else (1, 1)
            stored = set(self.measurements.glob("*/*"))
            pairs = [(self._one_side(target, stored), self._lit(target)) for _ in range(rounds)]
            seconds, lit = select_median_pair(pairs)
            whole += seconds
            yield Row(f"One side of {target}'s tests", seconds, "llvm-lit", lit, goal)
        head = self.bench.clone.branch("rare", [RARE_EDIT])
        seconds, peak = time_and_peak(self.bench.command(head))
        yield Row("A rarely run function, build included", seconds, "one side in full", whole, 10)
        yield Row("Its worker and coordinator together", peak, target=GIGABYTE_IN_MIB, unit="MiB")

    def checks(self) -> Iterator[Row]:
        """A further push that every case reaches, with the base stored."""
        bench = replace(self.bench, targets=["ARM"])
        tree = LitTree(bench.clone, self.folder / "lit")
        for weight in (1, 2):
            head = bench.clone.branch(f"checks-{weight}", PHI_ELIMINATION.slowed(weight))
            self._build(head)
            seconds = timed(lambda: bench.run(head))
        llc = self.llc
        lit = timed(lambda: tree.find_failures(llc, "ARM"))
        yield Row("ARM's tests with every check", seconds, "llvm-lit with the verifier", lit, 1)

    def push(self) -> Iterator[Row]:
        bench = replace(self.bench, quick=True, suites=["codegen", "programs", "scaling", "execution"])
        for name, weight, target in (("first", 20, 0), ("further", 30, 60)):
            head = bench.clone.branch(name, PHI_ELIMINATION.slowed(weight))
            seconds = timed(lambda: bench.run(head))
            yield Row(f"A {name} push, --quick", seconds, target=target)
        yield Row("The same submission again", timed(lambda: bench.run(head)), target=2)
        status = [bench.program, "status", "--state", bench.state]
        yield Row("Starting and stopping the local stack", timed(lambda: output(*status)), target=1.5)

    def time_execution(self) -> Iterator[Row]:
        """A branch that changes no generated code, with and without the execution suite."""
        bench = replace(self.bench, quick=True, suites=["codegen", "programs", "scaling"])
        with_execution = replace(bench, suites=[*bench.suites, "execution"])
        with_execution.run(self.unreached)

        def time_run(contestant: Bench) -> float:
            shutil.rmtree(bench.state / "postgres")
            bench.forget_measurements()
            return timed(lambda: contestant.run(self.unreached))

        seconds, peer_seconds = select_median_pair([(time_run(with_execution), time_run(bench)) for _ in range(5)])
        yield Row("Equal code, with execution", seconds, "without it", peer_seconds, 1 / 1.05)

    def workers(self) -> Iterator[Row]:
        compilers: list[str | Path] = ["--base-llc", self.llc, "--head-llc", self.llc]
        flags = [*compilers, "--targets=ARM", "--suite=codegen", "--no-skip", "--layouts=1"]
        times = []
        with Fleet(self.bench, self.folder) as fleet:
            for name in ("worker-1", "worker-2"):
                fleet.add_worker(self.folder / name, "-j1")
                fleet.submit("main", *flags, "--quick")
                times.append(timed(lambda: fleet.submit("main", *flags)))
        yield Row("Both sides of ARM's tests, two workers", times[1], "one worker", times[0], 1.9)

    def _costs_of(self, files: int) -> tuple[float, float, float]:
        """Empty functions, each with ten equal RUN lines, so that regbench's own work shows."""
        (suite := self.folder / f"cases-{files}").mkdir()
        for number in range(files):
            (suite / f"{number}.ll").write_text(RUN_LINE.format(triple="arm") * 10 + EMPTY_FUNCTION)
        shutil.rmtree(self.measurements)
        flags = [f"--suite={suite}", f"--targets={','.join(self.bench.targets)}"]
        with Fleet(self.bench, self.folder) as fleet:
            worker = fleet.add_worker(self.bench.state)
            seconds = timed(lambda: fleet.submit(self.unreached, *flags))
            return seconds, peak_mib(fleet.coordinator.process.pid), peak_mib(worker.process.pid)

    def size(self) -> Iterator[Row]:
        self._build(self.unreached)
        costs = (("time", "s"), ("coordinator", "MiB"), ("worker", "MiB"))
        for (name, unit), small, large in zip(costs, self._costs_of(4500), self._costs_of(45000)):
            yield Row(f"450,000 cases, {name}", large, "45,000 cases", small, 0.1, unit)
        yield Row("450,000 cases, worker", large, target=GIGABYTE_IN_MIB, unit="MiB")
