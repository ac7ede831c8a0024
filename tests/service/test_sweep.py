"""--sweep gives the figures of separate runs, and reuses the stored base."""

import json
import unittest

from faults import LOOP, PREBUILT, run_regbench
from harness import ServiceTest

FLAG = "-regalloc"


class SweepTest(ServiceTest):
    def run_command(self, *flags):
        state = self.folder / "state"
        return run_regbench("run", "--state", state, *PREBUILT, "--suite", self.suite, *flags)

    def setUp(self):
        self.suite = self.folder / "suite"
        self.suite.mkdir(exist_ok=True)
        (self.suite / "loop.ll").write_bytes(LOOP.read_bytes())

    def test_each_value_has_the_figures_of_a_separate_run(self):
        flags = ["--layouts=1"]
        sweep = [*flags, f"--sweep={FLAG}=basic,greedy"]
        points = json.loads(self.run_command(*sweep, "--format=json").stdout)["points"]
        self.assertEqual([point["value"] for point in points], ["basic", "greedy"])
        reused_counts = [point["report"]["coverage"]["casesReused"] for point in points]
        self.assertEqual(reused_counts, [0, 1])
        separate = self.run_command(
            *flags, f"--head-arg={FLAG}=basic", "--no-skip", "--format=json"
        )
        expected = json.loads(separate.stdout)
        for field in ("targets", "quality"):
            self.assertEqual(points[0]["report"][field], expected[field])

        text = self.run_command(*sweep).stdout
        self.assertRegex(text, r"X86 +greedy .* 0% +0 +not run +\d\n")
        self.assertRegex(text, r"X86 +basic +·*█+[·│]")

    def test_bad_values_are_refused(self):
        for sweep, cause in (
            ("=1,2", "FLAG=V1,V2"),
            (f"{FLAG}=basic,basic", "repeated"),
            ("-no-such-flag=1,2", "Unknown command line"),
        ):
            result = self.run_command(f"--sweep={sweep}")
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
