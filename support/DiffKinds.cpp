#include "support/DiffKinds.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {

ArrayRef<DiffKindInfo> diffKinds() {
  using namespace v1;
  static constexpr DiffKindInfo Kinds[] = {
      {DIFF_KIND_MISCOMPILE, "miscompile", "miscompile", true},
      {DIFF_KIND_CRASH, "crash", "crash", true},
      {DIFF_KIND_VERIFIER, "verifier", "verifier failure", true},
      {DIFF_KIND_TIMEOUT, "timeout", "timeout", true},
      {DIFF_KIND_MEMORY, "memory", "over the memory limit", true},
      {DIFF_KIND_ERROR, "error", "input rejected", true},
      {DIFF_KIND_TEST_FAILURE, "test-failure", "test failure", true},
      {DIFF_KIND_NONDETERMINISTIC, "nondeterministic", "non-deterministic",
       false},
      {DIFF_KIND_DEBUG_VARIANCE, "debug-variance", "code depends on -g", false},
      {DIFF_KIND_CODEGEN, "codegen", "codegen changed", false},
      {DIFF_KIND_UNWIND, "unwind", "unwind information changed", false},
      {DIFF_KIND_REORDERED, "reordered", "reordered only", false},
      {DIFF_KIND_RENAMED, "renamed", "renamed only", false},
      {DIFF_KIND_DIAGNOSTICS, "diagnostics", "diagnostics changed", false},
      {DIFF_KIND_FIXED, "fixed", "fixed by the branch", false},
      {DIFF_KIND_COMMENTS, "comments", "comments or directives only", false},
      {DIFF_KIND_LIVEINS_CHANGED_UNITS, "liveins-changed-units",
       "live-ins only, units changed", false},
      {DIFF_KIND_LIVEINS_SAME_UNITS, "liveins-same-units",
       "live-ins only, same units", false}};
  return Kinds;
}

unsigned rankOf(v1::DiffKind Kind) {
  return find_if(diffKinds(),
                 [&](const DiffKindInfo &Info) { return Info.Kind == Kind; }) -
         diffKinds().begin();
}

const DiffKindInfo &describe(v1::DiffKind Kind) {
  static constexpr DiffKindInfo Unknown = {v1::DIFF_KIND_UNSPECIFIED, "unknown",
                                           "unknown kind", false};
  const unsigned Rank = rankOf(Kind);
  return Rank < diffKinds().size() ? diffKinds()[Rank] : Unknown;
}

bool isLiveInsOnly(v1::DiffKind Kind) {
  return Kind == v1::DIFF_KIND_LIVEINS_SAME_UNITS ||
         Kind == v1::DIFF_KIND_LIVEINS_CHANGED_UNITS;
}

void addComplaint(std::vector<std::string> &List, llvm::StringRef Complaint) {
  constexpr size_t MaxComplaints = 8;
  if (List.size() < MaxComplaints && !llvm::is_contained(List, Complaint))
    List.push_back(Complaint.str());
}

} // namespace regbench
