"""The .deb holds all that the main job needs, wherever it is unpacked."""

import json
import tempfile
import unittest
from pathlib import Path

from harness import LLC, ROOT, output


class Package(unittest.TestCase):
    def test_the_unpacked_package_measures_and_checks_the_machine(self):
        with tempfile.TemporaryDirectory() as folder:
            output("cpack", "-B", folder, cwd=ROOT / "build")
            (package,) = Path(folder).glob("*.deb")
            self.assertRegex(output("dpkg-deb", "-f", package, "Depends"), "llvm-22-dev.*libpqxx|libpqxx.*llvm-22-dev")
            output("dpkg-deb", "-x", package, folder)
            regbench = Path(folder, "usr/bin/regbench")

            sides = ["--base-llc", LLC, "--head-llc", LLC, "--head-arg=-O0", "--targets=X86"]
            options = ["--suite", ROOT / "tests/workers/triage", "--state", Path(folder, "state")]
            report = json.loads(output(regbench, "run", *sides, *options, "--format=json"))
            self.assertEqual(report["total"]["verdict"], "VERDICT_FASTER")
            self.assertIn("code_bytes", [change["metric"] for change in report["quality"]])

            output(regbench, "setup")
            self.assertRegex(output(regbench, "doctor"), "ok +sandbox")
            with self.assertRaisesRegex(RuntimeError, "PROBLEM +programs .*install git cmake"):
                output(regbench, "doctor", env={"PATH": folder})


if __name__ == "__main__":
    unittest.main()
