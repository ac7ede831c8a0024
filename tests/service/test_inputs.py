"""Suites as users keep them."""

import json
import os
import unittest

from faults import LOOP, PREBUILT, run_regbench
from harness import ServiceTest

SOURCE = "int scale(int value) { return value * FACTOR + 1; }\n"
COMMANDS = [
    "gcc -O0 -g -DFACTOR=7101",
    "gcc -O2 -DFACTOR=7103 -fconserve-stack -fno-tree-loop-distribute-patterns -fstack-usage",
    "g++ -O2 -DFACTOR=7107 -fmodules-ts -fmodule-mapper=map -fdeps-format=p1689r5 -MD -x c++",
    "env CCACHE_DIR=cache ccache gcc -O1 -DFACTOR=7109",
    "icecc /usr/bin/cc -O2 -DFACTOR=7113 --coverage",
    "tools/timeit --summary timed.time clang -O3 -DFACTOR=7127",
    "gcc @flags.rsp",
]


class InputsTest(ServiceTest):
    def setUp(self):
        self.directory = self.folder / self._testMethodName
        self.directory.mkdir()
        self.state = ["--state", self.folder / "state"]

    def measure(self, *flags, suite=None):
        return self.report(
            "run", *self.state, *PREBUILT, "--suite", suite or self.directory, *flags
        )

    def test_each_entry_of_a_compilation_database_is_a_case(self):
        (self.directory / "scale.c").write_text(SOURCE)
        (self.directory / "flags.rsp").write_text("-O2 -DFACTOR=7131 -MD -MF scale.d")
        entries = [
            {"directory": str(self.directory), "file": "scale.c", "command": f"{each} -c scale.c"}
            for each in [*COMMANDS, COMMANDS[0]]
        ]
        database = self.directory / "compile_commands.json"
        database.write_text(json.dumps(entries))
        files = sorted(self.directory.iterdir())
        self.regbench("suite", "import", "project", database, *self.state)
        self.assertEqual(sorted(self.directory.iterdir()), files)

        diffs = self.measure("--head-arg=-x86-asm-syntax=intel", suite="project")["diffs"]
        self.assertEqual(len(diffs), len(COMMANDS))
        for factor, level in {
            7101: 0,
            7103: 2,
            7107: 2,
            7109: 1,
            7113: 2,
            7127: 3,
            7131: 2,
        }.items():
            (diff,) = [each for each in diffs if f"${factor}," in each["text"]]
            reproducer = self.folder / f"reproducer-{factor}"
            self.regbench("reproduce", diff["caseName"], "-o", reproducer, *self.state)
            self.assertIn(f" -O{level} ", (reproducer / "base/run.sh").read_text())

    def test_links_are_followed_and_a_dangling_one_is_listed(self):
        (self.folder / "linked").mkdir()
        (self.folder / "linked/loop.ll").write_text(LOOP.read_text())
        (self.directory / "subdirectory").symlink_to(self.folder / "linked")
        (self.directory / "dangling.ll").symlink_to("missing.ll")
        self.assertEqual(self.measure()["coverage"]["casesRun"], 1)
        self.assertIn("dangling.ll", self.regbench("skipped", *self.state))

    def test_file_names_stay_distinct_and_print_no_control_character(self):
        for name in (b"a\xfe.ll", b"a\xff.ll", b"a\x1b]0;title\x07.ll"):
            (self.directory / os.fsdecode(name)).write_text(LOOP.read_text())
        (self.directory / "b\x1b[2J.ll").symlink_to("missing.ll")
        self.assertEqual(self.measure("--head-arg=-O0")["coverage"]["casesRun"], 3)
        for command in ("report", "diff", "skipped"):
            result = run_regbench(command, *self.state)
            self.assertIn(".ll", result.stdout)
            self.assertNotRegex(result.stdout + result.stderr, "[\x07\x1b]")

    def test_a_300_kb_function_name_is_reported(self):
        body = "(i32 %a) {\n %b = mul i32 %a, 9\n ret i32 %b\n}\n"
        (self.directory / "long.ll").write_text(f"define i32 @{'f' * 300_000}{body}")
        (self.directory / "short.ll").write_text(f"define i32 @f{body}")
        self.assertEqual(len(self.measure("--head-arg=-fast-isel")["diffs"]), 2)

    def test_a_git_lfs_pointer_is_named(self):
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
        (self.directory / "module.bc").write_text(pointer)
        suite = ["--suite", self.directory, "--fail-on=failure"]
        result = run_regbench("run", *self.state, *PREBUILT, *suite)
        self.assertEqual(result.returncode, 2)
        self.assertIn("Git LFS", result.stderr)

    def test_nul_bytes_in_comments_give_a_text_diff(self):
        (self.directory / "nul.ll").write_text(
            "define i32 @f(i32 %a) !dbg !3 {\n"
            " %b = mul i32 %a, 9\n ret i32 %b, !dbg !4\n}\n"
            "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}\n"
            '!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "a\\00b",'
            " emissionKind: FullDebug)\n"
            '!1 = !DIFile(filename: "a\\00.c", directory: "/")\n'
            '!2 = !{i32 2, !"Debug Info Version", i32 3}\n'
            '!3 = distinct !DISubprogram(name: "f", file: !1, type: !5, unit: !0,'
            " spFlags: DISPFlagDefinition)\n"
            "!4 = !DILocation(line: 1, scope: !3)\n!5 = !DISubroutineType(types: !{})\n"
        )
        (diff,) = self.measure("--head-arg=-fast-isel")["diffs"]
        self.assertIn("imul", diff["text"])


if __name__ == "__main__":
    unittest.main()
