// Keeps what all the cases of a pair of compilers share: the register tables.

#include "workers/triage/Triage.h"

#include "support/Bytes.h"
#include "support/DiffKinds.h"
#include "support/Error.h"
#include "workers/triage/Examination.h"

#include <mutex>

using namespace llvm;
using namespace regbench::triage;

namespace regbench {
namespace {

class PairTriage : public Triage {
public:
  PairTriage(std::shared_ptr<Compiler> Base, std::shared_ptr<Compiler> Head,
             bool VerifiesDiffs)
      : BaseCompiler(std::move(Base)), HeadCompiler(std::move(Head)),
        VerifiesDiffs(VerifiesDiffs) {}

  Expected<Finding> examine(const v1::Case &Case, const Outcome *Base,
                            const Outcome &Head, Rerunner &Again) override {
    StringRef Problem;
    const auto Lookup = [&](StringRef Target) {
      const Tables &Found = tablesOf(Target);
      Problem = Found.Problem;
      return TablePair{Found.Base, Found.Head};
    };
    ASSIGN_OR_RETURN(
        Finding Result,
        examineCase({Case, Again, VerifiesDiffs, Lookup}, Base, Head));
    if (Result.Diff && !Problem.empty() && isLiveInsOnly(Result.Diff->kind()))
      Result.Diff->set_message(
          toText("register units are unknown: " + Problem.str()));
    return Result;
  }

  std::vector<OutputDifference> listDifferences(StringRef Target,
                                                const Outcome &Base,
                                                const Outcome &Head) override {
    const auto GetTables = [&] {
      const Tables &Cached = tablesOf(Target);
      return TablePair{Cached.Base, Cached.Head};
    };
    const Output Old(Base), New(Head);
    std::vector<OutputDifference> Result;
    for (const Change &Each : classify(Old, New, Target, GetTables))
      Result.push_back({Each.Kind, Each.function().str()});
    return Result;
  }

private:
  /// A table that cannot be had stays empty, so that every register is unknown.
  struct Tables {
    RegisterTable Base;
    RegisterTable Head;
    std::string Problem;
  };

  const Tables &tablesOf(StringRef Target) {
    const std::scoped_lock Lock(Mutex);
    const auto [Entry, IsNew] = ByTarget.try_emplace(Target);
    Tables &Found = Entry->second;
    if (!IsNew)
      return Found;
    Error Failed =
        RegisterTable::of(*BaseCompiler, Target).moveInto(Found.Base);
    if (!Failed)
      Failed = RegisterTable::of(*HeadCompiler, Target).moveInto(Found.Head);
    Found.Problem = StringRef(toString(std::move(Failed))).split('\n').first;
    return Found;
  }

  std::shared_ptr<Compiler> BaseCompiler;
  std::shared_ptr<Compiler> HeadCompiler;
  bool VerifiesDiffs;
  std::mutex Mutex;
  StringMap<Tables> ByTarget;
};

} // namespace

StringRef Triage::companionSource() {
  return "#define REGBENCH_REGISTER_DUMP_PROGRAM\n"
#include "workers/triage/RegisterDump.h.inc"
      ;
}

std::unique_ptr<Triage> Triage::create(std::shared_ptr<Compiler> Base,
                                       std::shared_ptr<Compiler> Head,
                                       bool VerifiesDiffs) {
  return std::make_unique<PairTriage>(std::move(Base), std::move(Head),
                                      VerifiesDiffs);
}

} // namespace regbench
