// Lists a submission's cases, and lays each one out so that llc can run it.

#ifndef REGBENCH_WORKERS_SUITES_SUITES_H
#define REGBENCH_WORKERS_SUITES_SUITES_H

#include "regbench/v1/case.pb.h"
#include "regbench/v1/diff.pb.h"
#include "regbench/v1/submission.pb.h"
#include "regbench/v1/toolchain.pb.h"
#include "support/Blobs.h"
#include "support/Git.h"
#include "workers/probe/Outcome.h"

#include <memory>

namespace regbench {

/// Where the inputs of one submission come from.
struct SuiteContext {
  v1::Submission Submission;
  v1::ToolchainInfo Toolchain;
  std::optional<SourcePair> Sources;
  /// The folder of the opt, FileCheck and other tools that RUN lines name.
  Path Tools;
  /// For unpacked suites and cached listings. Processes may share it.
  Path Cache;
  BlobFetcher FetchBlob;
};

/// Every case of the submission, after its targets, filters and --quick, in a
/// stable order with the cases of one file together. It is an InputError if
/// there is none. The sample has each test that the branch adds or edits. Under
/// --quick, \p ExtendSample may mark more cases before the others are removed.
llvm::Expected<v1::CaseList>
listCases(const SuiteContext &Context,
          llvm::function_ref<void(v1::CaseList &)> ExtendSample = nullptr);

/// An llc command whose inputs are in place. Paths are relative to the stage's
/// folder, so that neither outputs nor counts depend on where that is.
struct StagedCase {
  /// Without the program's name.
  std::vector<std::string> Args;
  /// Empty if llc reads no standard input.
  std::string StdinFile;
  /// The files that the arguments tell llc to write.
  std::vector<std::string> OutputFiles;
  /// The files that llc reads.
  std::vector<std::string> InputFiles;
  /// NAME=VALUE entries that the command sets with `env`.
  std::vector<std::string> Environment;
};

/// A working folder for one case at a time, used by one thread.
class Stage {
public:
  /// \p Context has to outlive the stage, which owns the content of \p Folder.
  /// \p ProvideTool is called with the name of each of LLVM's tools before it
  /// runs.
  static llvm::Expected<std::unique_ptr<Stage>>
  create(const SuiteContext &Context, const Path &Folder,
         std::function<llvm::Error(llvm::StringRef)> ProvideTool = nullptr);

  virtual ~Stage() = default;

  /// Writes the inputs, as they are in \p Version's tree, and runs the commands
  /// that come before llc, such as sed, opt or an earlier llc (for which it
  /// runs \p Llc). If one of those fails, that is an InputError.
  virtual llvm::Expected<StagedCase>
  stage(const v1::Case &Case, v1::Side Version, const Path &Llc) = 0;

  /// Feeds \p Result to the commands that follow llc in \p Version of the test,
  /// such as FileCheck. The status is PASSES, FAILS or NOT_CHECKED. The case
  /// has to be staged again afterwards.
  virtual llvm::Expected<v1::TestCheck> check(const v1::Case &Case,
                                              v1::Side Version, const Path &Llc,
                                              const Outcome &Result) = 0;

  /// ERROR_CODE_CACHE_CORRUPTED if a staged input has been lost or truncated,
  /// so that the commands that read it since staging cannot be trusted.
  virtual llvm::Error verifyInputs() const = 0;
};

} // namespace regbench

#endif
