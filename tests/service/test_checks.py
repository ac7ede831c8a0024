"""A broken branch never gets an all-clear from the default checks."""

import json
import re
import unittest

from faults import LOOP, PREBUILT, run_regbench
from harness import PHI_FILE, PHI_PASS, Clone, Repository, ServiceTest

TESTS = "llvm/test/CodeGen/ARM"
FEW_CASES = ["--filter=ARM/ifcvt1.ll"]
PHI_ANCHOR = "PHIEliminationImpl::run(MachineFunction &MF) {"


class ChecksTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.clone = Clone(cls.folder)
        cls.state = ["--state", cls.folder / "state"]

    def read_file(self, path):
        return self.clone.git("show", f"main:{path}", strip=False)

    def edit_file(self, path, old, new):
        text = self.read_file(path)
        self.assertIn(old, text)
        return {path: text.replace(old, new, 1)}

    def insert_phi_code(self, code):
        return self.edit_file(PHI_FILE, PHI_ANCHOR, f"{PHI_ANCHOR}\n{code}")

    def measure(self, files, *flags, exit_status=0, suite="codegen"):
        head = self.clone.commit("head", files)
        revisions = ["--repo", self.clone.folder, "--head", head, "--targets=ARM"]
        # Each further layout costs two links.
        if not any(str(flag).startswith("--layouts") for flag in flags):
            flags = (*flags, "--layouts=1")
        result = run_regbench(
            "run", *self.state, *revisions, f"--suite={suite}", "--format=json", *flags
        )
        self.assertEqual(result.returncode, exit_status, result.stderr)
        return json.loads(result.stdout)

    def assert_finds(self, report, kind, message):
        self.assertEqual({diff["kind"] for diff in report["diffs"]}, {f"DIFF_KIND_{kind}"})
        self.assertRegex(report["diffs"][0]["message"], message)

    def test_an_edited_test_runs_in_the_heads_version(self):
        path = f"{TESTS}/ifcvt1.ll"
        for addition, message in (
            ("; A8: never printed\n", "A8: expected string not found"),
            ("define void @g() { not_an_instruction }\n", "expected instruction opcode"),
        ):
            files = {path: self.read_file(path) + addition}
            report = self.measure(files, *FEW_CASES, "--fail-on=failure", exit_status=1)
            self.assert_finds(report, "TEST_FAILURE", message)
            self.assertEqual(report["conditions"], [{"condition": "failure", "holds": True}])
        self.assertIn("ARM/ifcvt1.ll", self.regbench("report", *self.state).splitlines()[2])
        files = {path: self.read_file(path) + "; A comment.\n"}
        self.assertEqual(self.measure(files, *FEW_CASES)["diffs"], [])

    def test_added_tests_are_in_the_quick_sample(self):
        test = "; RUN: llc -mtriple=arm < %s | FileCheck %s\n; CHECK: never printed\n"
        files = {f"{TESTS}/added-{index}.ll": test for index in range(5)}
        report = self.measure(files, "--quick")
        self.assert_finds(report, "TEST_FAILURE", "expected string not found")
        self.assertEqual(len(report["diffs"]), 5)

    def test_a_failing_assertion_is_a_crash(self):
        # Both heads have one release compiler, whose stored results must not answer for the other.
        passing = self.insert_phi_code('assert(MF.size() < 1000 && "too few blocks");')
        self.assertEqual(self.measure(passing, *FEW_CASES)["diffs"], [])
        files = self.insert_phi_code('assert(MF.size() > 1000 && "too few blocks");')
        report = self.measure(files, *FEW_CASES)
        self.assert_finds(report, "CRASH", "Assertion `.*too few blocks")
        self.assertEqual(report["diffs"][0]["firstPass"], PHI_PASS)
        self.assertGreater(report["toolchain"]["assertionUnits"], 0)
        self.assertEqual(self.measure(files, *FEW_CASES, "--no-assertions")["diffs"], [])

    def test_an_existing_assertion_is_blamed_only_if_the_base_passes_it(self):
        code = 'int Limit = LIMIT;\n\nassert(Limit > 0 && "no limit");'
        files = {
            limit: self.insert_phi_code(code.replace("LIMIT", limit)) for limit in ("1", "0", "-1")
        }
        flags = [*FEW_CASES, "--base", self.clone.commit("passing", files["1"])]
        self.assert_finds(self.measure(files["0"], *flags), "CRASH", "no limit")
        report = self.measure(
            files["0"], *FEW_CASES, "--base", self.clone.commit("failing", files["-1"])
        )
        self.assertEqual(report["diffs"], [])
        self.assertGreater(report["coverage"]["casesFailingCheckOnBase"], 0)

    def test_a_crash_of_the_release_build_alone_is_reported(self):
        files = self.insert_phi_code('#ifdef NDEBUG\nabort();\n#else\nerrs() << "note";\n#endif')
        self.assert_finds(self.measure(files, *FEW_CASES), "CRASH", "Aborted")

    def test_a_crash_under_a_later_layout_is_reported(self):
        flags = [*FEW_CASES, "--no-assertions"]
        address = "(size_t)&SplitAllCriticalEdges"
        report = self.measure(
            self.insert_phi_code(f'errs() << "at " << {address} << " ";'), *flags, "--layouts=1"
        )
        first_address = re.search(r"at (\d+)", report["diffs"][0]["text"])[1]
        code = f"#ifdef __OPTIMIZE__\nif ({address} != {first_address}) abort();\n#endif"
        report = self.measure(self.insert_phi_code(code), *flags, "--layouts=2")
        self.assert_finds(report, "CRASH", "other memory addresses")

    def test_corrupted_live_ins_fail_the_verifier(self):
        anchor = "FEntryInserter::run(MachineFunction &MF) {"
        files = self.edit_file(
            "llvm/lib/CodeGen/FEntryInserter.cpp", anchor, f"{anchor}\nMF.front().clearLiveIns();"
        )
        self.assert_finds(
            self.measure(files, *FEW_CASES), "VERIFIER", "undefined physical register"
        )
        self.assertEqual(self.measure(files, *FEW_CASES, "--no-verify")["diffs"], [])

    def test_a_fault_that_the_next_pass_undoes_fails_the_verifier(self):
        # Neither pass reports a change.
        anchor = "FEntryInserter::run(MachineFunction &MF) {"
        corruption = "SavedLiveIns = MF.front().getLiveIns();\nMF.front().clearLiveIns();"
        declaration = "std::vector<MachineBasicBlock::RegisterMaskPair> SavedLiveIns;"
        path = "llvm/lib/CodeGen/FEntryInserter.cpp"
        files = self.edit_file(path, anchor, f"{anchor}\n{corruption}")
        files[path] = files[path].replace("namespace llvm;", f"namespace llvm;\n{declaration}")
        path = "llvm/lib/CodeGen/PatchableFunction.cpp"
        anchor = "PatchableFunction::run(MachineFunction &MF) {"
        repair = "for (auto LiveIn : SavedLiveIns) MF.front().addLiveIn(LiveIn);"
        files |= self.edit_file(path, anchor, f"{anchor}\n{repair}")
        files[path] = files[path].replace(
            "namespace llvm;", f"namespace llvm;\nextern {declaration}"
        )
        self.assert_finds(
            self.measure(files, *FEW_CASES), "VERIFIER", "undefined physical register"
        )

    def test_shifted_cfi_offsets_fail_the_codegen_gate(self):
        suite = self.folder / "unwind.ll"
        suite.write_text(
            "; RUN: llc -mtriple=armv7-netbsd < %s\ndeclare void @g()\n"
            "define void @f() uwtable {\n call void @g()\n ret void\n}\n"
        )
        call = "OutStreamer->emitCFIOffset(Inst.getRegister(), Inst.getOffset()"
        files = self.edit_file(
            "llvm/lib/CodeGen/AsmPrinter/AsmPrinterDwarf.cpp", call, f"{call} + 4"
        )
        report = self.measure(files, "--fail-on=codegen", exit_status=1, suite=suite)
        self.assertEqual([diff["kind"] for diff in report["diffs"]], ["DIFF_KIND_UNWIND"])

    def test_a_change_that_no_case_executes_is_inconclusive(self):
        for path, anchor, role in (
            (
                "Transforms/InstCombine/InstCombineAtomicRMW.cpp",
                "::visitAtomicRMWInst(AtomicRMWInst &RMWI) {",
                "CODE",
            ),
            ("Target/Hexagon/BitTracker.cpp", "void BT::run() {", "NOT_IN_LLC"),
        ):
            files = self.edit_file(f"llvm/lib/{path}", anchor, f'{anchor}\nasm volatile("nop");')
            report = self.measure(files, *FEW_CASES, "--fail-on=inconclusive", exit_status=1)
            self.assertEqual(report["total"]["reason"], "no case executed the change")
            (file,) = report["changeCoverage"]["files"]
            self.assertEqual((file["role"], len(file["unexecutedLines"])), (f"FILE_ROLE_{role}", 1))
            self.assertIn(path, self.regbench("report", *self.state))

    def test_changed_lines_are_counted_and_their_pass_is_shown(self):
        code = '// A comment.\nif (MF.getName() == "absent")\n  errs() << "unreached";'
        report = self.measure(self.insert_phi_code(code), *FEW_CASES)
        source = self.read_file(PHI_FILE)
        anchor_line = source[: source.index(PHI_ANCHOR)].count("\n") + 1
        (file,) = report["changeCoverage"]["files"]
        self.assertEqual((file["changedLineCount"], file["executedLineCount"]), (2, 1))
        self.assertEqual(file["unexecutedLines"], [anchor_line + 3])
        self.assertEqual(file["lines"][0]["caseCount"], report["coverage"]["casesRun"])
        self.assertEqual(
            [row["name"] for row in report["passes"] if row["executesChange"]], [PHI_PASS]
        )
        self.assertIn(PHI_PASS, self.regbench("report", *self.state))

    def test_quick_adds_the_tests_that_reach_the_change(self):
        path = "llvm/lib/Target/ARM/ARMOptimizeBarriersPass.cpp"
        report = self.measure(
            self.edit_file(path, "getImm() == DMBType", "getImm() != DMBType"), "--quick"
        )
        self.assertIn(f"{TESTS}/optimize-dmbs-v7.ll", [diff["file"] for diff in report["diffs"]])
        self.assertGreater(report["coverage"]["casesOmitted"], 3000)

    def test_update_tests_uses_the_heads_llc(self):
        path = f"{TESTS}/divmod.ll", "llvm/test/CodeGen/Thumb/smul_fix_sat.ll"
        files = self.insert_phi_code("SplitAllCriticalEdges = true;")
        flags = [f"--filter={each}" for each in path]
        self.measure(files, *flags, "--fail-on=tests", exit_status=1)
        commands = self.regbench("diff", "--failing-tests", *self.state)
        self.assertIn(f"--llc-binary {self.folder}/state/", commands)

        worktree = Repository(self.folder / "worktree")
        self.clone.git("sparse-checkout", "set", "--no-cone", "/llvm/utils/[Uu]pdate*", *path)
        self.clone.git("worktree", "add", "-q", "--detach", worktree.folder, "refs/heads/head")
        shown = self.regbench("update-tests", "--repo", worktree.folder, *self.state)
        self.assertEqual(worktree.git("diff", "--name-only"), path[1])
        self.assertIn(f"+++ b/{path[1]}", shown)
        files[path[1]] = (worktree.folder / path[1]).read_text()
        self.measure(files, *flags, "--fail-on=tests,failure")
        for name in ("Thumb/smul_fix_sat.ll", "...mul_fix_sat.ll"):
            self.regbench("reproduce", name, "-o", self.folder / f"case-{len(name)}", *self.state)

    def test_gates_have_thresholds_and_never_pass_on_nothing(self):
        run = ["run", *self.state, *PREBUILT, "--suite", LOOP, "--base-arg=-O0"]
        for condition, status in (
            ("total>0.5", 1),
            ("total>100000", 0),
            ("total>x", 2),
            ("size>1", 2),
        ):
            self.assertEqual(
                run_regbench(*run, "--fail-on", condition).returncode, status, condition
            )
        markdown = self.regbench(*run, "--format=markdown")
        self.assertNotRegex(markdown, "/usr/|/tmp/")
        self.measure({}, *FEW_CASES, "--targets=Hexagon", "--fail-on=failure", exit_status=2)


if __name__ == "__main__":
    unittest.main()
