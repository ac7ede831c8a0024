#include "tests/testing/LlvmClone.h"

namespace regbench::test {

LlvmClone::LlvmClone() : Repository(Scratch / "llvm project") {
  must(commandOutput({{"git", "clone", "--quiet", "--shared", "--no-checkout",
                       releaseRepository(), folder()}}));
  git({"config", "user.name", "test"});
  git({"config", "user.email", "test@invalid"});
}

std::string LlvmClone::git(const std::vector<std::string> &Args,
                           const std::string &Input) const {
  return llvm::StringRef(must(Repository.output(Args, Input))).rtrim().str();
}

FileContents LlvmClone::inserting(const std::string &File,
                                  const std::string &Anchor,
                                  const std::string &Text) const {
  std::string Source = must(Repository.output({"show", "origin/main:" + File}));
  if (Source.find(Anchor) == Source.npos)
    throw std::runtime_error(File + " does not hold " + Anchor);
  return {{File, Source.insert(Source.find(Anchor) + Anchor.size(), Text)}};
}

FileContents LlvmClone::withPhiCode(const std::string &Code) const {
  return inserting("llvm/lib/CodeGen/PHIElimination.cpp",
                   "PHIEliminationImpl::run(MachineFunction &MF) {", Code);
}

std::string LlvmClone::commit(const std::string &Branch,
                              const FileContents &Files,
                              const std::string &Parent) const {
  git({"read-tree", Parent});
  for (const auto &[File, Content] : Files)
    git({"update-index", "--add", "--cacheinfo", "100644",
         git({"hash-object", "-w", "--stdin"}, Content), File});
  std::string Commit =
      git({"commit-tree", "-p", Parent, "-m", Branch, git({"write-tree"})});
  git({"update-ref", "refs/heads/" + Branch, Commit});
  return Commit;
}

} // namespace regbench::test
