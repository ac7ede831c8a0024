"""explain names the line that costs, and reduce gives a small test with the same cause."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from faults import LOOP, PREBUILT, run_regbench
from harness import LLC, PHI_PASS, REGBENCH, ServiceTest, eventually, output

# harness puts the repository on sys.path.
# isort: split
from benchmarks.bench import Clone
from benchmarks.edits import insert_after
from benchmarks.findings import MARKER, PHI_ANCHOR, PHI_FILE, SLOWDOWNS
from benchmarks.speed.followups import check_reduced_test

# Each fault needs its own function name, so that one compiler has them all.
FAULTS = insert_after(
    PHI_FILE,
    PHI_ANCHOR,
    """for (MachineBasicBlock &MBB : MF) for (MachineInstr &MI : MBB.phis()) {
  if (MF.getName() == "crash") __builtin_trap();
  assert(MF.getName() != "assertion");
  if (MF.getName() == "verifier") MF.getProperties().setNoVRegs();
  if (MF.getName() == "error") MF.getFunction().getContext().emitError("injected error");
  if (MF.getName() == "live_in" && MBB.livein_empty())
    MBB.addLiveIn(MF.front().livein_begin()->PhysReg);
  if (MF.getName() == "memory") for (;;) asm volatile("" :: "r"(new char[1 << 28]));
}""",
)
FUNCTION = """define i32 @NAME(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %address = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %address
  %square = mul i32 %value, %value
  %total = add i32 %sum, %square
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}
"""
RUN_LINE = "; RUN: llc -mtriple=x86_64 %s -o %t\n"


def create_module(*names):
    return "".join(FUNCTION.replace("NAME", name) for name in names)


class BranchTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.state = ["--state", cls.folder / "state"]
        suite = cls.folder / "suite"
        suite.mkdir()
        for name in ("crash", "assertion", "verifier", "error", "memory", "slow"):
            (suite / f"{name}.ll").write_text(RUN_LINE + create_module("first", name, "last"))
        stop_line = RUN_LINE.replace("%s", "-stop-after=phi-node-elimination %s")
        (suite / "live_in.ll").write_text(stop_line + create_module("first", "live_in", "last"))
        new_manager = "; RUN: llc -mtriple=x86_64 -passes=phi-node-elimination %s -o -\n"
        flags = ["-mtriple=x86_64", "-stop-before=livevars"]
        for name, function in (("new-manager", "slow"), ("machine", "crash")):
            mir = output(LLC, *flags, input=create_module("first", function))
            (suite / f"{name}.mir").write_text(f"{new_manager.replace(';', '#')}{mir}\n")
        clone = Clone(cls.folder / "llvm.git")
        head = clone.branch("head", [FAULTS, *SLOWDOWNS["library-call"]])
        revisions = ["--repo", clone.folder, "--head", head, "--targets=X86"]
        cls.run_report = cls.report("run", *cls.state, *revisions, "--suite", suite)

    def explain_case(self, case):
        return self.report("explain", *self.state, "--pass", PHI_PASS, "--case", case)

    def reduce_case(self, case, *flags):
        directory = self.folder / f"reduced-{case}"
        return Path(self.regbench("reduce", *self.state, case, "-o", directory, *flags))

    def test_the_first_line_is_the_branchs_call_of_library_code(self):
        for case, functions in (
            ("slow.ll", {"first", "slow", "last"}),
            ("new-manager.mir", {"first", "slow"}),
        ):
            explanation = self.explain_case(case)
            first = explanation["lines"][0]
            self.assertIn(MARKER, first["text"])
            self.assertEqual((first["file"], first["function"]), (f"llvm/lib/{PHI_FILE}", "visit"))
            calls = {node["function"]: node["headCalls"] for node in explanation["callTree"]}
            self.assertEqual(calls["visit"], len(functions))
            self.assertGreater(calls["LiveRegUnits::stepBackward"], 10 * len(functions))
            costs = {each["function"]: each["head"] for each in explanation["inputFunctions"]}
            self.assertEqual(set(costs), functions)
            self.assertEqual(sum(costs.values()), explanation["head"])

    def test_collapsed_stacks_sum_to_the_pass_and_the_report_has_the_profile(self):
        explanation = self.explain_case("slow.ll")
        file = self.folder / "stacks.collapsed"
        self.regbench("explain", *self.state, "--pass", PHI_PASS, "--case=slow.ll", "-o", file)
        stacks = [line.rsplit(" ", 2) for line in file.read_text().splitlines()]
        self.assertEqual(sum(int(base) for _, base, _ in stacks), explanation["base"])
        self.assertEqual(sum(int(head) for _, _, head in stacks), explanation["head"])
        self.assertTrue(any(";visit;LiveRegUnits::stepBackward" in stack[0] for stack in stacks))
        self.assertIn(explanation, self.report("report", *self.state)["explanations"])

    def test_each_failure_keeps_its_cause(self):
        for name, message in (
            ("crash", PHI_PASS),
            ("assertion", "Assertion `MF.getName()"),
            ("verifier", "Bad machine code"),
            ("error", "injected error"),
        ):
            with self.subTest(name):
                test = self.reduce_case(f"{name}.ll")
                check_reduced_test(test.parent)
                self.assertEqual(test.read_text().count("define "), 1)
                self.assertNotIn(" mul ", test.read_text())
                self.assertEqual("REQUIRES: asserts" in test.read_text(), name == "assertion")
                self.assertIn(message, (test.parent / "head.stderr").read_text())

    def test_a_limit_stays_exceeded(self):
        test = self.reduce_case("memory.ll")
        self.assertEqual(test.read_text().count("define "), 1)
        self.assertIn(" phi ", test.read_text())
        self.assertNotIn(" mul ", test.read_text())

    def test_a_live_in_diff_is_reduced_with_its_check_lines(self):
        test = self.reduce_case("live_in.ll")
        self.assertEqual(test.read_text().count("define "), 1)
        self.assertNotIn("getelementptr", test.read_text())
        check_reduced_test(test.parent)

    def test_mir_is_reduced_as_mir(self):
        test = self.reduce_case("machine.mir")
        self.assertEqual(test.name, "reduced.mir")
        self.assertNotIn("IMUL", test.read_text())
        for side, should_pass in (("base", True), ("head", False)):
            result = subprocess.run([test.parent / f"{side}.sh"], capture_output=True)
            self.assertEqual(result.returncode == 0, should_pass, result.stderr)

    def test_the_scripts_of_a_slowdown_print_its_counts(self):
        test = self.reduce_case("slow.ll", "--pass=Eliminate PHI")
        self.assertEqual(test.read_text().count("define "), 1)
        path = {"PATH": f"{REGBENCH.parent}:{os.environ['PATH']}"}
        base, head = (
            int(output(test.parent / script, "--count", "--pass", PHI_PASS, env=path).split()[0])
            for script in ("base.sh", "head.sh")
        )
        self.assertGreater(head - base, 900)


class ServiceReductionTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.start_coordinator("--lease-seconds=2")
        cls.worker = cls.start_worker("worker")
        suite = cls.folder / "suite"
        suite.mkdir()
        stress = output(Path(LLC).with_name("llvm-stress"), "-size=600", "-seed=1")
        (suite / "large.ll").write_text(RUN_LINE + stress)
        (suite / "loop.ll").write_bytes(LOOP.read_bytes())
        (suite / "equal.ll").write_text(RUN_LINE + "@g = global i32 0\n")
        flags = ["--suite", suite, "--head-arg=-regalloc=basic", "--layouts=1", "--wait"]
        cls.diffs = {
            Path(diff["file"]).name: diff
            for diff in cls.report("submit", *PREBUILT, *flags)["diffs"]
        }

    def run_reduce(self, case, directory, *flags):
        address = ["--coordinator", self.env["REGBENCH_COORDINATOR"]]
        return run_regbench("reduce", *address, case, "-o", self.folder / directory, *flags)

    def test_a_reduction_outlives_its_client_and_its_worker(self):
        directory = self.folder / "large"
        command = [REGBENCH, "reduce", "large.ll", "-o", directory]
        with subprocess.Popen(command, env=os.environ | self.env) as client:
            eventually((directory / ".regbench-reduction").exists, 120)
            client.kill()
        self.worker.kill()
        first_result = (directory / "reduced.ll").read_text()
        type(self).worker = self.start_worker("worker")
        is_closed = (
            "SELECT 1 FROM tasks WHERE kind = 'reduce' AND generation > 1 AND state = 'closed'"
        )
        eventually(lambda: self.postgres.sql(is_closed), 300)

        self.assertEqual(self.run_reduce("large.ll", "large").returncode, 0)
        test = (directory / "reduced.ll").read_text()
        self.assertLess(len(test), len(first_result) / 2)
        self.assertIn(f"first after {self.diffs['large.ll']['firstPass']}", test)

        # The scripts need only an llc.
        copy = shutil.copytree(directory, self.folder / "other machine")
        checker = [Path(LLC).with_name("FileCheck"), "--match-full-lines", copy / "reduced.ll"]
        for side, status in (("base", 0), ("head", 1)):
            code = output(copy / f"{side}.sh", env={"LLC": os.path.relpath(LLC)}, strip=False)
            result = subprocess.run(checker, input=code, text=True, capture_output=True)
            self.assertEqual(result.returncode, status, result.stderr)

    def test_bad_requests_name_their_cause_and_overwrite_nothing(self):
        self.assertEqual(self.run_reduce("loop.ll", "edited").returncode, 0)
        (self.folder / "edited/reduced.ll").write_text("; The user's edit.\n")
        for case, directory, flags, cause in (
            ("loop.ll", "edited", [], "other or edited files"),
            ("equal.ll", "unused", ["--pass=Assembly Printer"], "is not slower"),
            ("missing.ll", "unused", [], "has no case"),
            ("loop.ll", "unused", ["--first-pass=Assembly Printer"], "does not show"),
            ("loop.ll", "unused", ["--budget=4000"], "--budget"),
        ):
            result = self.run_reduce(case, directory, *flags)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)
        self.assertEqual((self.folder / "edited/reduced.ll").read_text(), "; The user's edit.\n")
        self.assertFalse((self.folder / "unused").exists())


if __name__ == "__main__":
    unittest.main()
