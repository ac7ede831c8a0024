"""Whole programs: their rows, their execution, and the checks that use them."""

import unittest
from pathlib import Path
from typing import Any

from faults import run_regbench
from harness import LLC, Clone, ServiceTest, output

MANIFEST = """
programs {
  name: "sum"
  sources: "*.c"
  targets: ["X86", "AArch64", "AMDGPU"]
  defaults { config: "O2" sample: true }
  input: "input.txt"
}
"""
SOURCES = {
    "input.txt": "300\n",
    "main.c": """#include <stdio.h>
int sum(int *, int), read_twice(int *, int *);
int main(void) {
  static int values[300];
  int count = 0;
  scanf("%d", &count);
  printf("%d\\n", read_twice(values, values));
  printf("%d\\n", sum(values, count));
}
""",
    "sum.c": """volatile int sink;
__attribute__((noinline)) void touch(void) { sink = 1; }
int sum(int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; ++i) { total += values[i] * 1234567 + i; touch(); }
  return total;
}
int read_twice(int *source, int *destination) {
  int first = *source;
  *destination = 42;
  return *source - first;
}
""",
}
CSE_FILE = "llvm/lib/CodeGen/MachineCSE.cpp"
# It merges the loads of read_twice, and counts them. It keeps loads apart under -g.
CSE_CONDITION = "if (!MI->isDereferenceableInvariantLoad())"
CSE_FAULT = """STATISTIC(NumInjected, "Injected");
    bool IsInjected = MI->getMF()->getName() == "read_twice" && !MI->getDebugLoc();
    NumInjected += IsInjected;
    if (!IsInjected && !MI->isDereferenceableInvariantLoad())"""
COMPILERS = ["--base-llc", LLC, "--head-llc", LLC]

Json = dict[str, Any]


def write_files(directory: Path, files: dict[str, str]) -> None:
    directory.mkdir(parents=True)
    for name, content in files.items():
        (directory / name).write_text(content)


def list_rows(rows: list[Json]) -> set[str]:
    return {f"{row['name']} {row['config']} {row['target']}" for row in rows}


class ProgramsTest(ServiceTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.clone = Clone(cls.folder)
        cls.state = ["--state", cls.folder / "state"]
        # The corpus is the test's own. The other caches stay the user's.
        cache = cls.folder / "cache"
        write_files(cache / "suites/corpus", {"corpus.txtpb": MANIFEST, **SOURCES})
        release = Path(output(Path(__file__).parents[2] / "scripts/llvm-source"))
        for entry in release.parent.iterdir():
            if entry.name != "suites":
                (cache / entry.name).symlink_to(entry)
        cls.env["REGBENCH_CACHE"] = str(cache)

    def measure(self, *flags: str | Path) -> Json:
        suites = ["--suite=programs", "--suite=execution", "--layouts=1"]
        return self.report("run", *self.state, *suites, *flags)

    def get_exit_status(self, *args: str | Path) -> int:
        return run_regbench(*args, *self.state, env=self.env).returncode

    def test_equal_code_is_not_executed(self) -> None:
        report = self.measure(*COMPILERS, "--targets=X86,AMDGPU", "--config=Os,O0-g")
        rows = {
            f"sum {config} {target}" for config in ("Os", "O0-g") for target in ("X86", "AMDGPU")
        }
        self.assertEqual(list_rows(report["programs"]), rows)
        self.assertEqual(list_rows(report["programSizes"]), rows)
        coverage = report["executionCoverage"]
        self.assertEqual((coverage["identicalCount"], coverage["executedCount"]), (2, 0))
        self.assertIn("Not executed: AMDGPU", self.regbench("report", *self.state))
        self.assertEqual(self.get_exit_status("report", "--fail-on=miscompile"), 0)

        filtered = self.report("report", *self.state, "--targets=x86", "--config=os")
        self.assertEqual(list_rows(filtered["programs"]), {"sum Os X86"})
        geomean = filtered["programGeomeans"]["compileTime"][0]
        self.assertAlmostEqual(geomean["base"] / filtered["programs"][0]["base"], 1)
        self.assertEqual(self.get_exit_status("report", "--program=absent"), 2)

    def test_slower_code_is_counted_in_the_sandbox(self) -> None:
        self.start_coordinator("--watch-seconds=0")
        self.addCleanup(self.env.pop, "REGBENCH_COORDINATOR")
        self.start_worker("worker")
        flags = [*COMPILERS, "--targets=X86,AArch64", "--head-arg=-optimize-regalloc=false"]
        flags += ["--head-arg=-regalloc=fast", "--suite=execution"]
        rows = self.report("submit", *flags)["execution"]
        self.assertEqual(list_rows(rows), {"sum O2 X86", "sum O2 AArch64"})
        for row in rows:
            self.assertEqual(row["verdict"], "VERDICT_SLOWER")
            self.assertEqual(row["functions"][0]["function"], "sum")

    def test_a_miscompile_is_bisected(self) -> None:
        text = self.clone.git("show", f"main:{CSE_FILE}", strip=False)
        self.assertIn(CSE_CONDITION, text)
        head = self.clone.commit("head", {CSE_FILE: text.replace(CSE_CONDITION, CSE_FAULT)})
        revisions = ["--repo", self.clone.folder, "--head", head]
        report = self.measure(*revisions, "--targets=AArch64", "--config=O2,O2-g")
        diffs = {diff["kind"]: diff for diff in report["diffs"]}

        miscompile = diffs["DIFF_KIND_MISCOMPILE"]
        self.assertEqual(miscompile["caseName"], "execution/AArch64/sum/O2")
        self.assertEqual([each["function"] for each in miscompile["functions"]], ["read_twice"])
        self.assertEqual(miscompile["firstPass"], "Machine Common Subexpression Elimination")
        self.assertIn("-42\n+0\n", miscompile["text"])
        self.assertEqual(self.get_exit_status("report", "--fail-on=miscompile"), 1)
        reproducer = self.folder / "reproducer"
        self.regbench("reproduce", miscompile["caseName"], "-o", reproducer, *self.state)
        outputs = [output(reproducer / side / "run.sh").split()[0] for side in ("base", "head")]
        self.assertEqual(outputs, ["42", "0"])
        reduced = self.folder / "reduced"
        self.regbench("reduce", miscompile["caseName"], "-o", reduced, *self.state)
        self.assertRegex((reduced / "reduced.ll").read_text(), r"define .*@read_twice")
        codes = [(reduced / f"{side}.s").read_text() for side in ("base", "head")]
        self.assertGreater(codes[0].count("ldr"), codes[1].count("ldr"))

        variance = diffs["DIFF_KIND_DEBUG_VARIANCE"]
        self.assertEqual(variance["caseName"], "programs/AArch64/sum/O2-g/sum.c.ll")
        self.assertIn("read_twice", variance["message"])
        counters = {each["name"]: each for each in report["statistics"]}
        self.assertEqual(counters["machine-cse.NumInjected"]["base"], "0")
        self.assertNotEqual(counters["machine-cse.NumInjected"]["head"], "0")

    def test_a_cmake_project_has_a_row_for_each_program(self) -> None:
        project = self.folder / "project"
        cmake = """cmake_minimum_required(VERSION 3.25)
project(example C CXX)
add_compile_options(-m64 -fconserve-stack)
add_executable(adder main.c sum.c)
add_executable(greeter greeter.cpp)
add_executable(helper main.c sum.c)
"""
        greeter = (
            "#include <string>\nint main(int n, char **) { return std::to_string(n).size(); }\n"
        )
        write_files(project, {"CMakeLists.txt": cmake, "greeter.cpp": greeter, **SOURCES})
        options = [f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache" for language in ("C", "CXX")]
        options += ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        output(
            "cmake",
            "-S",
            project,
            "-B",
            project / "build",
            *options,
            env={"CC": "gcc", "CXX": "g++"},
        )
        command = ["suite", "import", "project", project / "build/compile_commands.json"]
        command += [*self.state, "--exclude=helper"]

        self.assertIn("configs: O0-g;", run_regbench(*command).stderr)
        summary = run_regbench(*command, "--targets=X86,AArch64", "--config=O2").stderr
        self.assertRegex(summary, "imported: 6 .* 0 not compiling, 2 excluded")
        flags = [*COMPILERS, "--suite=project", "--targets=X86,AArch64", "--layouts=1"]
        rows = {
            f"{name} O2 {target}" for name in ("adder", "greeter") for target in ("X86", "AArch64")
        }
        self.assertEqual(list_rows(self.report("run", *self.state, *flags)["programs"]), rows)
        self.assertEqual(self.get_exit_status("report", "--fail-on=miscompile"), 2)

        for name in ("main.c", "sum.c"):
            (project / name).write_text("#error\n")
        result = run_regbench(*command)
        self.assertEqual(result.returncode, 2)
        self.assertIn("2 of 3 files", result.stderr)


if __name__ == "__main__":
    unittest.main()
