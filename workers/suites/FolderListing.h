// Lists the cases of one folder of LLVM's tests, over the base and the head.

#ifndef REGBENCH_WORKERS_SUITES_FOLDERLISTING_H
#define REGBENCH_WORKERS_SUITES_FOLDERLISTING_H

#include "workers/suites/Suite.h"

namespace regbench {

struct TestFolder {
  std::string Name;
  /// Empty for tests of no particular target.
  std::string Target;
};

/// Any thread may call it. The context has to have sources.
llvm::Expected<v1::CaseList> listFolder(const SuiteContext &Context,
                                        const TestFolder &Folder,
                                        const FileFilter &Filter);

} // namespace regbench

#endif
