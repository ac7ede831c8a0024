"""Data that commit 99a6107 wrote opens whole.

fixtures/schema3 has that commit's database, its imported suite, and what it printed for each
finished run. Run 2 was answered by run 1, and run 3 failed. Never regenerate these files.
"""

import gzip
import json
import shutil
import unittest

from faults import PREBUILT
from harness import ROOT, ServiceTest, output

FIXTURES = ROOT / "tests/service/fixtures/schema3"


class UpgradeTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.outputs = json.loads(gzip.decompress((FIXTURES / "outputs.json.gz").read_bytes()))

    def assert_contains(self, actual, expected, path="report"):
        """Fields may have been added, but none has changed."""
        if isinstance(expected, dict):
            for name, value in expected.items():
                self.assert_contains(actual[name], value, f"{path}.{name}")
        elif isinstance(expected, list):
            for index, pair in enumerate(zip(actual, expected, strict=True)):
                self.assert_contains(*pair, f"{path}[{index}]")
        else:
            self.assertEqual(actual, expected, path)

    def test_the_database_keeps_every_run(self):
        dump = gzip.decompress((FIXTURES / "database.sql.gz").read_bytes()).decode()
        output("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-d", self.postgres.url, input=dump)
        coordinator = ["--coordinator", self.start_coordinator().address]
        self.addCleanup(self.env.pop, "REGBENCH_COORDINATOR")
        for run, expected in self.outputs.items():
            self.assert_contains(self.report("report", run, *coordinator), expected["report"])
            for command in ("diff", "skipped"):
                self.assertEqual(self.regbench(command, run, *coordinator), expected[command])
        with self.assertRaisesRegex(RuntimeError, "match 'nothing'"):
            self.regbench("report", "3", *coordinator)
        self.assertEqual(self.regbench("retry", "3", *coordinator), "runs/5")

    def test_the_imported_suite_gives_the_same_cases(self):
        cache = self.folder / "old-cache"
        shutil.copytree(FIXTURES / "suites", cache / "suites")
        run = ["run", "--state", self.folder / "state", *PREBUILT, "--head-arg=-O0"]
        report = self.regbench(*run, "--suite=loops", "--format=json", REGBENCH_CACHE=str(cache))
        expected = self.outputs["1"]["report"]
        for field in ("coverage", "diffs"):
            self.assert_contains(json.loads(report)[field], expected[field], field)


if __name__ == "__main__":
    unittest.main()
