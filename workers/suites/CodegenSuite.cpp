// The `codegen` suite: the llc commands of the base's llvm/test/CodeGen, and
// those that the head adds.

#include "support/Error.h"
#include "workers/suites/FolderListing.h"
#include "workers/suites/GitFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace regbench {
namespace {

constexpr SampleBudget Budget = {
    .Cases = 250, .Millis = 3000, .MillisPerFile = 150};

std::vector<TestFolder> foldersOf(ArrayRef<std::string> Targets) {
  const std::string Root = "llvm/test/CodeGen/";
  std::vector<TestFolder> Folders;
  for (const std::string &Target : Targets) {
    const std::string Name = Target == "Sparc" ? "SPARC" : Target;
    Folders.push_back({Root + Name, Target});
    if (Target == "ARM")
      Folders.insert(Folders.end(),
                     {{Root + "Thumb", Target}, {Root + "Thumb2", Target}});
    Folders.push_back({Root + "MIR/" + Name, Target});
  }
  Folders.insert(Folders.end(),
                 {{Root + "Generic", ""}, {Root + "MIR/Generic", ""}});
  return Folders;
}

class CodegenSuite : public Suite {
public:
  explicit CodegenSuite(const SuiteContext &Context)
      : Context(Context), Base(Context.Sources->Base),
        Head(Context.Sources->Head) {}

  Expected<v1::CaseList> list(ArrayRef<std::string> Targets,
                              const FileFilter &Filter) override {
    const std::vector<TestFolder> Folders = foldersOf(Targets);
    std::vector<std::optional<Expected<v1::CaseList>>> Lists(Folders.size());
    DefaultThreadPool Pool;
    for (size_t I = 0; I < Folders.size(); ++I)
      Pool.async([&, I] {
        Lists[I].emplace(listFolder(Context, Folders[I], Filter));
      });
    Pool.wait();

    v1::CaseList All;
    Error First = Error::success();
    for (Expected<v1::CaseList> &List : make_pointee_range(Lists)) {
      if (List) {
        moveCases(*List, All);
      } else if (First) {
        consumeError(List.takeError());
      } else {
        First = List.takeError();
      }
    }
    RETURN_IF_ERROR(std::move(First));
    return All;
  }

  void chooseSample(v1::CaseList &List) const override {
    markSample(List, Budget);
  }

  TestFiles &files(v1::Side Version) override {
    return Version == v1::SIDE_HEAD ? Head : Base;
  }

private:
  const SuiteContext &Context;
  GitFiles Base;
  GitFiles Head;
};

} // namespace

std::unique_ptr<Suite> openCodegenSuite(const SuiteContext &Context) {
  return std::make_unique<CodegenSuite>(Context);
}

} // namespace regbench
