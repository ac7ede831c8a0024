// What the kinds of suite have in common.

#ifndef REGBENCH_WORKERS_SUITES_SUITE_H
#define REGBENCH_WORKERS_SUITES_SUITE_H

#include "workers/suites/Selection.h"
#include "workers/suites/Suites.h"
#include "workers/suites/TestFiles.h"

#include <map>

namespace regbench {

/// Used by one thread at a time. Its SuiteContext has to outlive it.
class Suite {
public:
  virtual ~Suite() = default;

  /// The cases of the files that \p Filter matches. Some may be for targets
  /// other than \p Targets.
  virtual llvm::Expected<v1::CaseList> list(llvm::ArrayRef<std::string> Targets,
                                            const FileFilter &Filter) = 0;

  /// Marks the cases of the sample, among those that remain to be run.
  virtual void chooseSample(v1::CaseList &List) const = 0;

  virtual TestFiles &files(v1::Side Version) = 0;
};

/// Appends the cases and the skipped cases of \p From, and empties it.
void moveCases(v1::CaseList &From, v1::CaseList &To);

llvm::Expected<std::unique_ptr<Suite>> openSuite(const SuiteContext &Context,
                                                 llvm::StringRef Name);

/// LLVM's own tests. The context has to have sources.
std::unique_ptr<Suite> openCodegenSuite(const SuiteContext &Context);

/// Generated inputs of growing size.
std::unique_ptr<Suite> openScalingSuite(const SuiteContext &Context);

/// A packed suite's content. All the slots of a worker share one copy.
struct SuiteFiles {
  std::map<std::string, std::string, std::less<>> Contents;
  std::vector<std::string> DanglingLinks;
};

/// A packed suite that has this file holds the sources of programs.
constexpr llvm::StringLiteral CorpusManifest = "corpus.txtpb";

llvm::Expected<std::unique_ptr<Suite>>
openCorpusSuite(const SuiteContext &Context, const v1::SuiteRef &Ref,
                std::shared_ptr<const SuiteFiles> Files);

/// Files that a function of Packing.h packed.
llvm::Expected<std::unique_ptr<Suite>>
openPackedSuite(const SuiteContext &Context, const v1::SuiteRef &Ref);

} // namespace regbench

#endif
