"""Cached baselines and build directories, on a small project with LLVM's shape."""

import json
import os
import subprocess
import unittest

from faults import run_regbench
from harness import REGBENCH, ServiceTest, eventually, output
from small_llvm import (
    FILES,
    HEADER,
    READER_COUNT,
    SCHEDULER,
    SLOWDOWN,
    TABLE,
    SmallLlvm,
    edit_file,
    insert_code,
)

ADDED_FIELD = edit_file(HEADER, "int Size", "long Added = 7;\n  int Size")
CLANG = "-DCMAKE_CXX_COMPILER=clang++-22"


def list_verdicts(report):
    return {
        (row["name"], row["verdict"].removeprefix("VERDICT_"))
        for row in report["passes"]
        if row["verdict"] != "VERDICT_UNCHANGED"
    }


class SmallLlvmTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.project = SmallLlvm(cls.folder / "project")
        cls.state = cls.folder / "state"

    def run_branch(self, *flags):
        selection = ["--repo", self.project.folder, "--suite=codegen", "--targets=X86"]
        return run_regbench("run", "--state", self.state, *selection, "--format=json", *flags)

    def measure(self, files, *flags, base="main"):
        head = self.project.commit("head", files, parent=base)
        result = self.run_branch("--base", base, "--head", head, *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def read_summary(self):
        return " ".join(self.regbench("report", "--state", self.state).split())

    def list_compilations(self, state=None):
        """The action cache has one record for each command that has run."""
        results = (state or self.state) / "worker/toolchains/cache/results"
        return {(path.name, path.stat().st_mtime_ns) for path in results.glob("*")}

    def assert_finds_slowdown(self, report):
        self.assertEqual(list_verdicts(report), {("Scheduler", "SLOWER")})
        self.assertEqual(report["diffs"], [])


class CachedBaselineTest(SmallLlvmTest):
    def build_baseline(self, revision, state):
        selection = ["--repo", self.project.folder, "--targets=X86", "--no-assertions", "-j1"]
        return [REGBENCH, "baseline", "build", revision, *selection, "--state", state]

    def test_a_branch_is_an_overlay_with_the_revisions_own_tools(self):
        report = self.measure(insert_code(SLOWDOWN))
        self.assert_finds_slowdown(report)
        toolchain = report["toolchain"]
        self.assertEqual(toolchain["baseline"]["kind"], "BASELINE_KIND_CACHED")
        self.assertEqual(toolchain["compiledUnits"], 1)
        self.assertEqual(report["coverage"]["casesTimed"], 2)
        self.assertIn("compressed.ll", str(report["coverage"]["notApplicable"]))

        report = self.measure(edit_file(TABLE, "retq", "nop"))
        self.assertEqual(report["toolchain"]["compiledUnits"], 1)
        self.assertEqual(report["failingTests"][0]["files"], ["llvm/test/CodeGen/X86/return.ll"])
        self.assertIn("the small FileCheck misses retq", str(report["diffs"]))

    def test_a_case_that_enters_no_change_is_skipped(self):
        report = self.measure(edit_file("llvm/lib/CodeGen/Unit22.cpp", "return", "return 1 +"))
        self.assertEqual(report["coverage"]["casesUnaffected"], 2)

    def test_the_build_with_assertions_catches_a_failing_one(self):
        report = self.measure(insert_code('assert(getSize1({}) == 2 && "two blocks");'))
        self.assertEqual({diff["kind"] for diff in report["diffs"]}, {"DIFF_KIND_CRASH"})
        self.assertIn("two blocks", report["diffs"][0]["message"])
        self.assertEqual(report["toolchain"]["assertionUnits"], report["toolchain"]["totalUnits"])

    def test_a_precompiled_header_affects_no_other_unit_and_hides_no_missing_include(self):
        report = self.measure(ADDED_FIELD, "--no-assertions")
        self.assertEqual(report["toolchain"]["compiledUnits"], READER_COUNT + 1)
        self.assertEqual(report["diffs"], [])
        # pch.h includes <stdlib.h>.
        head = self.project.commit("head", ADDED_FIELD | insert_code("srand(1);"))
        result = self.run_branch("--base=main", "--head", head, "--no-assertions")
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "the head does not compile.*srand")

    def test_an_llvm_without_pass_boundaries_is_reported_as_such(self):
        files = edit_file("llvm/tools/llc/llc.cpp", "PassTimer->st", "// ")
        report = self.measure(files | insert_code(SLOWDOWN), "--no-assertions")
        self.assertEqual(report["passes"], [])
        self.assertEqual(report["total"]["verdict"], "VERDICT_SLOWER")
        self.assertIn("no pass boundaries for X86", self.read_summary())

    def test_builds_resume_and_a_nearby_commit_compiles_only_what_differs(self):
        self.state = self.folder / "resumed"
        with subprocess.Popen(self.build_baseline("main", self.state)) as process:
            eventually(lambda: len(self.list_compilations()) > 8 or process.poll() is not None)
            process.kill()
        finished = self.list_compilations()
        self.assertIn("99.0.0", output(*self.build_baseline("main", self.state)))
        self.assertLessEqual(finished, self.list_compilations())

        changes = edit_file("llvm/lib/CodeGen/Unit23.cpp", "return", "return 1 +")
        later = self.project.commit("later", changes)
        report = self.measure(
            insert_code(SLOWDOWN), "--no-assertions", "--apply-to-baseline", base=later
        )
        self.assert_finds_slowdown(report)
        main = self.project.git("rev-parse", "main")
        self.assertEqual(report["toolchain"]["appliedToCommit"], main)
        self.assertIn(f"on the baseline {main[:10]}", self.read_summary())

        before = self.list_compilations()
        listing = output(*self.build_baseline(later, self.state))
        self.assertEqual([commit[:10] in listing for commit in (main, later)], [True, True])
        # Unit23, and Scheduler.cpp at most.
        self.assertIn(len(self.list_compilations() - before), (1, 2))

        conflicting = self.project.commit("conflicting", insert_code("// Later."))
        head = self.project.commit("head", insert_code(SLOWDOWN), parent=conflicting)
        result = self.run_branch("--base", conflicting, "--head", head, "--apply-to-baseline")
        self.assertRegex(result.stderr, "does not apply to the baseline.*Scheduler.cpp")


class BuildDirectoryTest(SmallLlvmTest):
    def create_build(self, name, *options):
        directory = self.project.folder / name
        output("cmake", "-GNinja", "-S", self.project.folder / "llvm", "-B", directory, *options)
        output("ninja", "-C", directory, "llc", env={"CCACHE_DIR": str(self.folder / "ccache")})
        return directory

    def measure_with(self, directory, files, *flags):
        def list_files():
            return {path: path.lstat().st_ctime_ns for path in [directory, *directory.rglob("*")]}

        before = list_files()
        report = self.measure(files, "--build-dir", directory, *flags)
        self.assertEqual(list_files(), before)
        return report

    def test_a_shared_gcc_build_with_ccache_and_assertions(self):
        options = ["-DCMAKE_BUILD_TYPE=RelWithDebInfo", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]
        options += ["-DBUILD_SHARED_LIBS=ON", "-DLLVM_ENABLE_ASSERTIONS=ON"]
        directory = self.create_build("build-gcc", *options)
        report = self.measure_with(directory, insert_code(SLOWDOWN))
        self.assert_finds_slowdown(report)
        self.assertEqual(report["toolchain"]["compiledUnits"], 1)
        self.assertEqual(report["changeCoverage"]["files"][0]["executedLineCount"], 1)
        self.assertIn("Compile time includes assertions", self.read_summary())
        report = self.measure_with(directory, ADDED_FIELD, "--no-assertions")
        self.assertEqual(report["toolchain"]["compiledUnits"], READER_COUNT + 1)
        self.assertEqual(report["diffs"], [])

    def test_a_debug_build_gives_diffs_and_no_verdict(self):
        directory = self.create_build("build-debug", CLANG, "-DCMAKE_BUILD_TYPE=Debug")
        report = self.measure_with(directory, edit_file(TABLE, "retq", "nop"))
        self.assertEqual(len(report["diffs"]), 2)
        self.assertEqual(report["total"]["verdict"], "VERDICT_INCONCLUSIVE")
        self.assertIn("not optimized", self.read_summary())

    def test_stale_objects_are_not_used(self):
        directory = self.create_build("build", CLANG, "-DCMAKE_BUILD_TYPE=Release")
        report = self.measure_with(directory, insert_code("assert(false);"))
        self.assertEqual(report["diffs"][0]["kind"], "DIFF_KIND_CRASH")

        unit = "llvm/lib/CodeGen/Unit1.cpp"
        edits = edit_file(unit, "return", "return 2 *") | edit_file(TABLE, "retq", "nop")
        self.project.write_files(edits)
        self.addCleanup(self.project.write_files, FILES)
        output("ninja", "-C", directory, "llc")
        slowdown = insert_code(SLOWDOWN)

        def assert_measures_main(expected_unit_count):
            report = self.measure_with(directory, slowdown, "--no-assertions")
            self.assertEqual(report["toolchain"]["compiledUnits"], expected_unit_count)
            row = next(row for row in report["passes"] if row["name"] == "Scheduler")
            self.assertAlmostEqual(row["changePercent"], 20, delta=2)

        # The directory is current, but of other sources than the base's.
        assert_measures_main(3)
        # Now its sources are the base's, backdated so that Ninja sees no change.
        for path in edits:
            self.project.write_files({path: FILES[path]})
            os.utime(self.project.folder / path, (1, 1))
        assert_measures_main(3)
        # Its objects have other flags than its configuration.
        output(
            "cmake", "-B", directory, "-S", self.project.folder / "llvm", "-DCMAKE_CXX_FLAGS=-DX"
        )
        assert_measures_main(report["toolchain"]["totalUnits"])

    def test_an_unusable_directory_is_refused_with_the_cause(self):
        head = self.project.commit("head", {SCHEDULER: FILES[SCHEDULER] + "\n"})
        makefiles = self.project.folder / "build-make"
        makefiles.mkdir()
        (makefiles / "CMakeCache.txt").write_text("CMAKE_GENERATOR:INTERNAL=Unix Makefiles\n")
        for directory, cause in ((self.project.folder, "no CMakeCache.txt"), (makefiles, "Ninja")):
            result = self.run_branch("--base=main", "--head", head, "--build-dir", directory)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


class FleetTest(SmallLlvmTest):
    def submit(self, files):
        head = self.project.commit("head", files)
        selection = ["--repo", self.project.folder, "--base=main", "--head", head]
        return ["submit", *selection, "--suite=codegen", "--targets=X86", "--no-assertions"]

    def test_workers_share_a_build_and_its_baseline(self):
        remote = self.folder / "remote.git"
        output("git", "clone", "-q", "--bare", self.project.folder, remote)
        self.project.git("remote", "add", "origin", remote)
        self.project.git("fetch", "-q", "origin")
        self.start_coordinator("--remote", remote, "--watch-seconds=0")
        workers = [self.start_worker(name) for name in ("first", "second")]
        eventually(lambda: all(map(self.is_connected, workers)))

        self.assert_finds_slowdown(self.report(*self.submit(insert_code(SLOWDOWN))))
        builders = "SELECT count(DISTINCT worker) FROM tasks WHERE kind = 'build'"
        self.assertEqual(self.postgres.sql(builders), "2")

        broken = ADDED_FIELD | edit_file("llvm/lib/CodeGen/Unit9.cpp", "Block.Size", "Block.Gone")
        result = run_regbench(*self.submit(broken), "--wait", env=self.env)
        self.assertRegex(result.stderr, "the head does not compile.*Unit9.cpp")

        # New workers take the baseline from the coordinator, so nothing is left to spread.
        for worker in workers:
            worker.kill()
        workers = [self.start_worker(name) for name in ("third", "fourth")]
        eventually(lambda: all(map(self.is_connected, workers)))
        task_count = "SELECT count(*) FROM tasks WHERE kind = 'build'"
        expected_count = self.postgres.sql(task_count)
        self.assert_finds_slowdown(self.report(*self.submit(insert_code(SLOWDOWN * 2))))
        self.assertEqual(self.postgres.sql(task_count), expected_count)


if __name__ == "__main__":
    unittest.main()
