"""Caches are verified and bounded. CACHE_BRANCHES (default 3) sets the number of branches."""

import os
import unittest

from faults import list_cache_files, truncate_file
from harness import Clone, ServiceTest, output

BRANCH_COUNT = int(os.environ.get("CACHE_BRANCHES", 3))
LIMIT_BYTES = 400 * 2**20
CASES = [
    "--targets=ARM",
    "--suite=codegen",
    "--filter=ARM/divmod.ll",
    "--no-assertions",
    "--layouts=1",
]


def get_disk_usage(directory):
    return int(output("du", "--summarize", "--block-size=1", directory).split()[0])


class CacheTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.clone = Clone(cls.folder)
        cls.state = cls.folder / "state"

    def measure(self, code, *flags):
        head = self.clone.commit("head", self.clone.with_phi_code(code))
        revisions = ["--repo", self.clone.folder, "--head", head]
        report = self.report("run", "--state", self.state, *revisions, *CASES, *flags)
        return {field: report.get(field) for field in ("total", "passes", "diffs")}

    def test_truncated_files_are_rebuilt(self):
        code = "SplitAllCriticalEdges = true;"
        expected = self.measure(code)
        self.assertTrue(expected["diffs"])
        files = list_cache_files(self.state / "worker")
        directories = {part for file in files for part in file.parts}
        self.assertEqual({"programs", "blobs", "workspace", "measurements"} - directories, set())
        for file in files:
            truncate_file(file)
        self.assertEqual(self.measure(code, "--no-skip")["diffs"], expected["diffs"])
        self.assertEqual(self.measure(code + " "), expected)

    def test_the_state_directory_stays_within_the_limit(self):
        programs = set()
        for index in range(BRANCH_COUNT):
            code = f'asm volatile("" :: "r"({index}));'
            self.measure(code, f"--cache-limit={LIMIT_BYTES}")
            runs_bytes = get_disk_usage(self.state / "postgres")
            cache_bytes = get_disk_usage(self.state) - runs_bytes
            self.assertLessEqual(cache_bytes, LIMIT_BYTES)
            programs |= set(self.state.glob("worker/toolchains/programs/*"))
        self.assertTrue(any(not program.exists() for program in programs), "nothing was evicted")
        print(
            f"{BRANCH_COUNT} branches: {cache_bytes >> 20} MiB cached, {runs_bytes >> 20} MiB runs"
        )


if __name__ == "__main__":
    unittest.main()
