"""The user's clone is read correctly in each of its forms, and is never written."""

import json
import shlex
import subprocess
import unittest

from faults import ONE_CASE, run_regbench
from harness import PHI_FILE, REGBENCH, Clone, Repository, ServiceTest, eventually, output

SPLIT_EDGES = "SplitAllCriticalEdges = true;"
BRANCHING_CASES = ["--targets=ARM", "--suite=codegen", "--filter=ARM/{ifcvt*,divmod}.ll"]


class RepositoryTest(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.clone = Clone(cls.folder)
        cls.state = ["--state", cls.folder / "state"]
        cls.clone.git("sparse-checkout", "set", "--no-cone", f"/{PHI_FILE}")
        cls.clone.commit("release/22.x", cls.clone.with_phi_code(SPLIT_EDGES))
        cls.clone.commit("topic", {"llvm/README.txt": "edited"}, "release/22.x")
        cls.clone.push("release/22.x")
        cls.clone.push("topic")
        for name in ("uploadpack.allowFilter", "uploadpack.allowAnySHA1InWant"):
            output("git", "-C", cls.clone.remote, "config", name, "true")

    def add_worktree(self, name):
        worktree = Repository(self.folder / name)
        self.clone.git("worktree", "add", "-q", "-b", name, worktree.folder, "main")
        return worktree

    def test_a_hook_and_rebase_exec_leave_the_clone_unchanged(self):
        worktree = self.add_worktree("linked")
        run = shlex.join(map(str, [REGBENCH, "run", *self.state, *ONE_CASE, "--format=json"]))
        snapshot = f"find {self.clone.folder}/.git -type f -exec sha1sum {{}} + | sort"
        hook = self.clone.folder / ".git/hooks/post-commit"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(
            f"#!/bin/sh\n{snapshot} >../before\n{run} >../report.json\n{snapshot} >../after\n"
        )
        hook.chmod(0o755)
        (worktree.folder / PHI_FILE).write_text(self.clone.with_phi_code(SPLIT_EDGES)[PHI_FILE])

        for command in (["commit", "-qam", "Split"], ["rebase", "--exec", hook, "main"]):
            with self.subTest(command[0]):
                worktree.git(*command)
                report = json.loads((self.folder / "report.json").read_text())
                (self.folder / "report.json").unlink()
                self.assertGreater(report["coverage"]["casesRun"], 0)
                before = (self.folder / "before").read_text()
                for name in ("config", "refs/heads/linked", "worktrees/linked/index"):
                    self.assertIn(f".git/{name}\n", before)
                self.assertEqual((self.folder / "after").read_text(), before)
        hook.unlink()

    def test_a_backport_is_not_blamed_on_a_readme_edit(self):
        run = ["run", *self.state, "--repo", self.clone.folder, "--head=topic", *BRANCHING_CASES]
        report = self.report(*run)
        self.assertGreater(report["coverage"]["casesRun"], 10)
        self.assertEqual(report.get("diffs", []), [])
        self.assertNotEqual(self.report(*run, "--base=main").get("diffs", []), [])

    def test_the_watcher_takes_the_release_branch_as_the_base(self):
        self.start_coordinator("--remote", self.clone.remote, "--watch-seconds=1", *ONE_CASE)
        self.clone.commit("perf/readme", {"llvm/README.txt": "watched"}, "release/22.x")
        self.clone.push("perf/readme")
        query = "SELECT base_commit FROM runs WHERE head_label = 'perf/readme'"
        base = eventually(lambda: self.postgres.sql(query), 60)
        self.assertEqual(base, self.clone.git("rev-parse", "release/22.x"))

    def test_a_blobless_clone_is_measured(self):
        directory = self.folder / "blobless"
        url = f"file://{self.clone.remote}"
        output("git", "clone", "-q", "--filter=blob:none", "--no-checkout", url, directory)
        report = self.report(
            "run", *self.state, "--repo", directory, "--head=origin/topic", *ONE_CASE
        )
        self.assertGreater(report["coverage"]["casesRun"], 0)

    def test_a_shallow_clone_gets_the_command_that_completes_it(self):
        directory = self.folder / "shallow"
        flags = ["--depth=1", "--filter=blob:none", "--no-checkout", "--branch=topic"]
        output("git", "clone", "-q", *flags, f"file://{self.clone.remote}", directory)
        run = ["run", *self.state, "--repo", directory, "--head=topic", *ONE_CASE]
        result = run_regbench(*run)
        self.assertEqual((result.returncode, result.stderr.count("\n")), (2, 1), result.stderr)
        subprocess.run(shlex.split(result.stderr.split("`")[1]) + ["-q"], cwd=directory, check=True)
        self.assertGreater(self.report(*run)["coverage"]["casesRun"], 0)

    def test_each_form_of_a_patch_gives_the_same_submission(self):
        coordinator = self.start_coordinator("--remote", self.clone.remote, "--watch-seconds=0")
        submit = ["submit", "--coordinator", coordinator.address, "--repo", self.clone.folder]
        submit += ONE_CASE
        patch = self.folder / "change.patch"
        runs = set()
        for flags in ([], ["--no-prefix"], ["--relative=llvm"], ["--color"], ["-U0"]):
            text = self.clone.git("diff", *flags, "main", "release/22.x", strip=False)
            patch.write_text(text)
            runs.add(self.regbench(*submit, "--head=main", "--patch", patch))
            runs.add(output(REGBENCH, *submit, "--head=main", "--patch", "-", input=text))
        self.assertEqual(len(runs), 1)

        patch.write_text(self.clone.git("diff", "main", "release/22.x", strip=False))
        with self.assertRaisesRegex(RuntimeError, "already has its changes"):
            self.regbench(*submit, "--head=topic", "--patch", patch)
        patch.write_text(patch.read_text()[:-40])
        with self.assertRaisesRegex(RuntimeError, "not a valid patch"):
            self.regbench(*submit, "--head=main", "--patch", patch)


if __name__ == "__main__":
    unittest.main()
