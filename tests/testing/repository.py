"""Commits to a clone of the LLVM release, with no files checked out."""

from tests.testing.processes import ROOT, output


def clone_release(folder):
    """Makes a bare clone that borrows the release's objects, or brings its main up to date."""
    release = output(ROOT / "scripts/llvm-source")
    if not folder.exists():
        output("git", "clone", "-q", "--bare", "--shared", "--", release, folder)
        output("git", "-C", folder, "remote", "remove", "origin")
    output("git", "-C", folder, "fetch", "-q", "--", release, "+main:main")
    return folder


class Repository:
    def __init__(self, folder, date=""):
        """Commits are dated now, unless a date is given: then equal edits give equal commits."""
        self.folder = folder
        fields = {"NAME": "regbench", "EMAIL": "regbench@localhost", "DATE": date}
        self.authorship = {
            f"GIT_{role}_{field}": value
            for role in ("AUTHOR", "COMMITTER")
            for field, value in fields.items()
        }

    def git(self, *args, text="", strip=True):
        return output("git", "-C", self.folder, *args, input=text, env=self.authorship, strip=strip)

    def commit(self, branch, files, parent="main", subject="A change", patch=None):
        """Points the branch at a new commit that has these contents and this patch."""
        self.git("read-tree", parent)
        for path, content in files.items():
            blob = self.git("hash-object", "-w", "--stdin", text=content)
            self.git("update-index", "--add", "--cacheinfo", "100644", blob, path)
        if patch:
            self.git("apply", "--cached", patch)
        commit = self.git("commit-tree", "-p", parent, "-m", subject, self.git("write-tree"))
        self.git("update-ref", f"refs/heads/{branch}", commit)
        return commit
