#include "tests/e2e/Product.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <google/protobuf/util/json_util.h>

#include <thread>

namespace fs = std::filesystem;

namespace regbench::test {

static const TemporaryFolder &scratch() {
  static const TemporaryFolder Folder;
  return Folder;
}

Path stateFolder() { return scratch() / "st\u00e4te folder"; }

const LlvmClone &llvmClone() {
  static const LlvmClone Clone;
  return Clone;
}

void branchWithPhiCode(const std::string &Branch, const std::string &Code) {
  llvmClone().commit(Branch, llvmClone().withPhiCode(Code));
}

Command regbench(const Arguments &Args) {
  Command Program{{installRoot() / "bin/regbench"}};
  llvm::append_range(Program.Args, Args);
  return Program;
}

Command runOn(const std::string &Head, const Arguments &More) {
  Command Run = regbench({"run", "--repo", llvmClone().folder(), "--head", Head,
                          "--state", stateFolder(), "--targets", "ARM"});
  llvm::append_range(Run.Args, More);
  return Run;
}

v1::Report reportOf(Command What) {
  What.Args.push_back("--format=json");
  const std::string Json = must(commandOutput(What));
  v1::Report Report;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(Json, &Report).ok());
  return Report;
}

std::vector<std::string> flaggedPasses(const v1::Report &Report) {
  std::vector<std::string> Flagged;
  for (const v1::Comparison &Pass : Report.passes())
    if (Pass.verdict() == v1::VERDICT_SLOWER ||
        Pass.verdict() == v1::VERDICT_FASTER)
      Flagged.push_back(Pass.target() + ": " + Pass.name());
  return Flagged;
}

std::vector<std::string> processesOfState() {
  std::vector<std::string> Found;
  std::error_code Ignored;
  for (const fs::directory_entry &Entry : fs::directory_iterator("/proc")) {
    const auto Line = llvm::MemoryBuffer::getFileAsStream(
        (Entry.path() / "cmdline").string());
    const std::string Uses =
        (Line ? (*Line)->getBuffer().str() : "") + " in " +
        fs::read_symlink(Entry / Path("cwd"), Ignored).string();
    if (llvm::StringRef(Uses).contains(stateFolder().string()))
      Found.push_back(Uses);
  }
  return Found;
}

} // namespace regbench::test
