#include "services/coordinator/runs/SubmissionChecks.h"

#include "services/coordinator/store/Blobs.h"
#include "support/Configs.h"
#include "support/Globs.h"
#include "support/Targets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench {
namespace {

constexpr size_t MaxPathBytes = 4096;
constexpr size_t MaxNameBytes = 1024;
constexpr size_t MaxSubmissionBytes = 1 << 20;
constexpr int MaxListItems = 1000;
constexpr uint32_t MaxLayouts = 64;

bool isBuiltIn(StringRef Suite) {
  return Suite == "codegen" || Suite == "scaling";
}

Error normalizeRevision(Session &Db, StringRef Side, v1::Revision &Revision) {
  const StringRef Commit = Revision.commit();
  if ((Commit.size() != 40 && Commit.size() != 64) ||
      !all_of(Commit, isHexDigit))
    return inputError("the " + Side +
                      " is not a full commit id; git rev-parse gives one");
  Revision.set_commit(Commit.lower());
  if (!Revision.patch_digest().empty())
    RETURN_IF_ERROR(findBlob(Db, Revision.patch_digest()).takeError());
  return checkLine("a revision's label", Revision.label(), MaxNameBytes);
}

Error normalizeSource(Session &Db, v1::GitSource &Source, bool NeedsHead) {
  RETURN_IF_ERROR(checkRepository(Source.repository()));
  RETURN_IF_ERROR(normalizeRevision(Db, "base", *Source.mutable_base()));
  if (NeedsHead || !Source.head().commit().empty())
    return normalizeRevision(Db, "head", *Source.mutable_head());
  Source.clear_head();
  return Error::success();
}

Error checkCompilers(const v1::PrebuiltCompilers &Compilers) {
  for (const StringRef Llc :
       {StringRef(Compilers.base_llc()), StringRef(Compilers.head_llc())}) {
    RETURN_IF_ERROR(checkLine("a compiler's path", Llc, MaxPathBytes));
    if (!Llc.starts_with("/"))
      return inputError("give both prebuilt compilers as absolute paths");
  }
  return Error::success();
}

Error checkBaseline(const v1::Submission &Submission) {
  const std::string &Directory = Submission.build_directory();
  if (Submission.has_prebuilt() + !Directory.empty() +
          Submission.apply_to_baseline() >
      1)
    return inputError("give only one of --build-dir, --apply-to-baseline and "
                      "the prebuilt compilers");
  if (!Directory.empty() && !Directory.starts_with("/"))
    return inputError("give the build directory as an absolute path");
  return checkLine("the build directory", Directory, MaxPathBytes);
}

Error normalizeTargets(v1::Submission &Submission) {
  for (const std::string &Given : Submission.targets())
    RETURN_IF_ERROR(checkLine("a target", Given, MaxNameBytes));
  ASSIGN_OR_RETURN(const auto Targets,
                   canonicalTargets(to_vector(Submission.targets())));
  Submission.mutable_targets()->Assign(Targets.begin(), Targets.end());
  return Error::success();
}

Error addDefaultSuites(Session &Db, v1::Submission &Submission) {
  if (Submission.has_source())
    Submission.add_suites()->set_name("codegen");
  ASSIGN_OR_RETURN(const auto Programs, findSuiteDigest(Db, "programs"));
  if (Programs)
    Submission.add_suites()->set_name("programs");
  Submission.add_suites()->set_name("scaling");
  if (Programs)
    Submission.add_suites()->set_name("execution");
  return Error::success();
}

Error resolveSuite(Session &Db, v1::SuiteRef &Suite) {
  if (!Suite.digest().empty())
    return checkPackedSuite(Db, Suite);
  if (isBuiltIn(Suite.name()))
    return Error::success();
  RETURN_IF_ERROR(checkLine("a suite's name", Suite.name(), MaxNameBytes));
  // `execution` runs the programs of the registered `programs` suite.
  ASSIGN_OR_RETURN(const auto Digest,
                   findSuiteDigest(Db, Suite.name() == "execution"
                                           ? "programs"
                                           : Suite.name()));
  if (!Digest)
    return inputError("there is no suite '" + Suite.name() +
                      "'; choose codegen, scaling or a folder, or register it");
  Suite.set_digest(*Digest);
  return Error::success();
}

Error normalizeSuites(Session &Db, v1::Submission &Submission) {
  if (Submission.suites().empty())
    RETURN_IF_ERROR(addDefaultSuites(Db, Submission));
  ASSIGN_OR_RETURN(const auto Configs,
                   canonicalizeConfigs(to_vector(Submission.configs())));
  Submission.mutable_configs()->Assign(Configs.begin(), Configs.end());
  google::protobuf::RepeatedPtrField<v1::SuiteRef> Given;
  Given.Swap(Submission.mutable_suites());
  StringMap<std::string> Digests;
  for (v1::SuiteRef &Suite : Given) {
    RETURN_IF_ERROR(resolveSuite(Db, Suite));
    const auto [Known, IsNew] =
        Digests.try_emplace(Suite.name(), Suite.digest());
    if (Known->second != Suite.digest())
      return inputError("two different suites are named '" + Suite.name() +
                        "'; rename one");
    if (IsNew)
      *Submission.add_suites() = Suite;
  }
  if (Digests.contains("codegen") && !Submission.has_source())
    return inputError("the codegen suite comes from an LLVM repository; give "
                      "--repo, or choose another suite");
  return Error::success();
}

} // namespace

Error checkLine(StringRef What, StringRef Text, size_t MaxBytes) {
  if (Text.size() > MaxBytes)
    return inputError(What + " is over " + Twine(MaxBytes) +
                      " bytes; shorten it");
  if (any_of(Text, [](unsigned char C) { return C < ' ' || C == 0x7f; }))
    return inputError(What + " holds a control character; remove it");
  return Error::success();
}

Error checkRepository(StringRef Repository) {
  RETURN_IF_ERROR(checkLine("the repository", Repository, MaxPathBytes));
  // Neither an option nor one of git's remote helpers, which run commands.
  static const Regex Form("^(/|file:///|(https?|ssh|git)://[[:alnum:][]|"
                          "[[:alnum:]][[:alnum:]._-]*@[[:alnum:]]"
                          "[[:alnum:].-]*:[^:-])");
  if (!Form.match(Repository))
    return inputError("the repository has to be an absolute path, or an https, "
                      "ssh, git or file URL");
  return Error::success();
}

Error checkGlob(StringRef Glob) {
  RETURN_IF_ERROR(checkLine("a glob", Glob, MaxNameBytes));
  return parseGlob(Glob).takeError();
}

Error checkPackedSuite(Session &Db, const v1::SuiteRef &Suite) {
  RETURN_IF_ERROR(checkLine("a suite's name", Suite.name(), MaxNameBytes));
  if (Suite.name().empty() || isBuiltIn(Suite.name()))
    return inputError("a packed suite needs a name other than codegen and "
                      "scaling; rename it");
  return findBlob(Db, Suite.digest()).takeError();
}

Error normalize(Session &Db, v1::Submission &Submission) {
  Submission.DiscardUnknownFields();
  if (Submission.ByteSizeLong() > MaxSubmissionBytes ||
      std::max({Submission.targets_size(), Submission.suites_size(),
                Submission.filters_size(), Submission.base_args_size(),
                Submission.head_args_size()}) > MaxListItems)
    return inputError("a submission is at most 1 MiB, with 1000 items in each "
                      "list; split it");
  if (!Submission.has_source() && !Submission.has_prebuilt())
    return inputError("there is nothing to compare; give two revisions of a "
                      "repository, or two prebuilt compilers");
  if (Submission.layouts() > MaxLayouts)
    return inputError("a case is measured under at most " + Twine(MaxLayouts) +
                      " layouts; ask for fewer");
  if (!v1::Counter_IsValid(Submission.counter()))
    return inputError("the counter is not known; leave it unspecified");
  if (Submission.has_source())
    RETURN_IF_ERROR(normalizeSource(Db, *Submission.mutable_source(),
                                    !Submission.has_prebuilt()));
  if (Submission.has_prebuilt())
    RETURN_IF_ERROR(checkCompilers(Submission.prebuilt()));
  RETURN_IF_ERROR(checkBaseline(Submission));
  for (const std::string &Filter : Submission.filters())
    RETURN_IF_ERROR(checkGlob(Filter));
  for (const auto *Args : {&Submission.base_args(), &Submission.head_args()})
    for (const std::string &Arg : *Args)
      RETURN_IF_ERROR(checkLine("a flag for llc", Arg, MaxPathBytes));
  RETURN_IF_ERROR(normalizeTargets(Submission));
  return normalizeSuites(Db, Submission);
}

} // namespace regbench
