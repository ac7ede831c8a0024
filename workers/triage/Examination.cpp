// Decides which reruns a case is worth, and what they show.

#include "workers/triage/Examination.h"

#include "support/Bytes.h"
#include "support/DiffKinds.h"
#include "support/Error.h"
#include "support/Targets.h"
#include "workers/triage/Description.h"
#include "workers/triage/Quality.h"
#include "workers/triage/Reruns.h"
#include "workers/triage/Stability.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace regbench::triage {
namespace {

bool isLimit(const std::optional<Failure> &Failed) {
  return Failed && (Failed->Kind == v1::DIFF_KIND_TIMEOUT ||
                    Failed->Kind == v1::DIFF_KIND_MEMORY);
}

/// Of the functions with the worst kind, the cheapest to follow.
StringRef functionToFollow(ArrayRef<Change> Changes) {
  const auto Cost = [](const Change &C) {
    return std::pair(rankOf(C.Kind), C.Head.Text.size());
  };
  const Change *Best = nullptr;
  for (const Change &C : Changes)
    if (isCodeKind(C.Kind) && !C.Base.Function.empty() &&
        !C.Head.Function.empty() && (!Best || Cost(C) < Cost(*Best)))
      Best = &C;
  return Best ? Best->function() : "";
}

class Examiner : Examination {
public:
  explicit Examiner(const Examination &Exam)
      : Examination(Exam), Args(Again.arguments(v1::SIDE_HEAD)) {
    // A test may compile for another target than that of its folder.
    For.Triple = optionValue(Args, "march")
                     .value_or(optionValue(Args, "mtriple").value_or(""));
    For.Target = For.Triple.empty() ? "" : targetOfTriple(For.Triple);
    if (For.Target.empty())
      For.Target = Case.target();
  }

  Expected<Finding> examine(const Outcome *Base, const Outcome &Head) {
    if (!Base)
      RETURN_IF_ERROR(examineAddedTest(Head));
    else if (Base->succeeded() && Head.succeeded())
      RETURN_IF_ERROR(compareOutputs(*Base, Head));
    else
      RETURN_IF_ERROR(compareFailures(*Base, Head));
    return std::move(Result);
  }

private:
  v1::Diff &diff() {
    return Result.Diff ? *Result.Diff : Result.Diff.emplace();
  }

  std::vector<Change> changesBetween(const Output &Base, const Output &Head) {
    return classify(Base, Head, For.Target, [&] { return Tables(For.Target); });
  }

  Error examineAddedTest(const Outcome &Head) {
    const std::optional<Failure> Failed = failureOf(Head);
    if (Failed && (!Case.expects_failure() || isLimit(Failed)))
      describeFailure(*Failed, Head.Stderr, diff());
    // With no base to ask, a verifier failure cannot be laid on the branch.
    return Error::success();
  }

  /// A test of an error can check the code that llc goes on to print.
  Error compareExpectedFailures(const Outcome &Base, const Outcome &Head) {
    if (!Case.expects_failure() || Base.How != Ending::Exited ||
        Head.How != Ending::Exited || productOf(Base) == productOf(Head))
      return Error::success();
    const Output Old(Base);
    const Output New(Head);
    ASSIGN_OR_RETURN(const std::vector<Change> Changes,
                     stableChanges(Old, New));
    if (!Changes.empty())
      describeChanges(Changes, diff());
    return Error::success();
  }

  Expected<std::vector<Change>> stableChanges(const Output &Old,
                                              const Output &New) {
    std::vector<Change> Changes = changesBetween(Old, New);
    if (!Changes.empty()) {
      ASSIGN_OR_RETURN(const Variation Dropped,
                       dropUnstable(Changes, Old, New, Again,
                                    /*IsProgram=*/!Case.program().empty()));
      Result.VariesOnBase = Dropped.OnBase;
      Result.VariesOnHead = Dropped.OnHead && !Dropped.OnBase;
    }
    return Changes;
  }

  Error compareFailures(const Outcome &Base, const Outcome &Head) {
    const std::optional<Failure> Old = failureOf(Base);
    const std::optional<Failure> New = failureOf(Head);
    const bool SameCause = Old && New && Old->hasCauseOf(*New);
    if (SameCause &&
        (!Case.expects_failure() || Old->Complaints == New->Complaints))
      return compareExpectedFailures(Base, Head);
    if (!SameCause && !isLimit(Old) && !isLimit(New)) {
      ASSIGN_OR_RETURN(Result.VariesOnBase, baseCanEndAs(New, Again));
      if (Result.VariesOnBase)
        return Error::success();
    }

    if (!New) {
      describeFailure(*Old, Base.Stderr, diff());
      const bool WasMeant =
          Case.expects_failure() && Old->Kind == v1::DIFF_KIND_ERROR;
      diff().set_kind(WasMeant ? v1::DIFF_KIND_DIAGNOSTICS
                               : v1::DIFF_KIND_FIXED);
      diff().set_message("no longer fails: " + diff().message());
      return Error::success();
    }
    if (!Old || !Case.expects_failure() || isLimit(New) ||
        rankOf(New->Kind) < rankOf(Old->Kind)) {
      describeFailure(*New, Head.Stderr, diff());
      return findRejectedPass();
    }
    const Outcome OldLog{.Stderr = Base.Stderr};
    const Outcome NewLog{.Stderr = Head.Stderr};
    describeChanges(changesBetween(Output(OldLog), Output(NewLog)), diff());
    diff().clear_functions();
    diff().set_kind(v1::DIFF_KIND_DIAGNOSTICS);
    diff().set_message(toText("fails in another way: " + New->Message));
    return Error::success();
  }

  /// The new pass manager verifies at the end of its pipeline, unless it is
  /// told.
  Error findRejectedPass() {
    if (diff().kind() != v1::DIFF_KIND_VERIFIER || !diff().first_pass().empty())
      return Error::success();
    ASSIGN_OR_RETURN(const Outcome Head,
                     rerunWith(Again, v1::SIDE_HEAD, {"-verify-each"}));
    if (const std::optional<Failure> Each = failureOf(Head);
        Each && Each->Kind == v1::DIFF_KIND_VERIFIER)
      diff().set_first_pass(toText(Each->Pass));
    return Error::success();
  }

  Error compareOutputs(const Outcome &Base, const Outcome &Head) {
    bool Measured = false;
    if (Base != Head) {
      const Output Old(Base);
      const Output New(Head);
      ASSIGN_OR_RETURN(const std::vector<Change> Changes,
                       stableChanges(Old, New));
      if (!Changes.empty()) {
        ASSIGN_OR_RETURN(Measured, explain(Changes, productOf(Head)));
      }
    }
    if (!Measured) {
      for (const auto &Function : measureFunctions(productOf(Base), For))
        addFunction(Function.second, Result.BaseQuality);
      Result.HeadQuality = Result.BaseQuality;
    }
    return Result.Diff && VerifiesDiffs ? verify() : Error::success();
  }

  /// Gives whether it measured the quality of both sides.
  Expected<bool> explain(ArrayRef<Change> Changes, StringRef Product) {
    const bool ChangesProduct = any_of(Changes, [](const Change &C) {
      return C.Form == Format::Binary ||
             (C.Form == Format::Assembly && !isLiveInsOnly(C.Kind));
    });
    if (!ChangesProduct) {
      RETURN_IF_ERROR(describeWithFirstPass(Changes));
      return false;
    }

    const std::string AsListing[] = {"-filetype=asm", "-asm-verbose",
                                     StackRemarksOption.str(),
                                     AllocatorRemarksOption.str()};
    ASSIGN_OR_RETURN(Outcome Base, rerunWith(Again, v1::SIDE_BASE, AsListing));
    ASSIGN_OR_RETURN(Outcome Head, rerunWith(Again, v1::SIDE_HEAD, AsListing));
    if (!Base.succeeded() || !Head.succeeded()) {
      RETURN_IF_ERROR(describeWithFirstPass(Changes));
      return false;
    }
    FiguresByFunction OldFigures = measureFunctions(productOf(Base), For);
    FiguresByFunction NewFigures = measureFunctions(productOf(Head), For);
    readRemarks(std::exchange(Base.Stderr, ""), OldFigures);
    readRemarks(std::exchange(Head.Stderr, ""), NewFigures);

    // An object, or assembly without comments, does not show its functions.
    const Output Old(Base);
    const Output New(Head);
    std::vector<Change> Listed;
    if (worstKind(Changes) == v1::DIFF_KIND_CODEGEN && !Result.VariesOnBase &&
        splitListing(Product, formatOf(Product)).CommentMarker.empty())
      Listed = changesBetween(Old, New);
    RETURN_IF_ERROR(describeWithFirstPass(
        isCodeKind(worstKind(Listed)) ? ArrayRef(Listed) : Changes));
    addQuality(OldFigures, NewFigures);
    return true;
  }

  Error describeWithFirstPass(ArrayRef<Change> Changes) {
    describeChanges(Changes, diff());
    const StringRef Function = functionToFollow(Changes);
    if (Function.empty())
      return Error::success();
    ASSIGN_OR_RETURN(const std::optional<Divergence> First,
                     findFirstPass(Again, Function));
    if (First)
      describeDivergence(*First, diff());
    return Error::success();
  }

  void addQuality(FiguresByFunction &Base, FiguresByFunction &Head) {
    StringMap<v1::FunctionDiff *> Listed;
    for (v1::FunctionDiff &Function : *diff().mutable_functions())
      Listed[Function.function()] = &Function;
    for (auto &[Name, Old] : Base) {
      const auto New = Head.find(Name);
      v1::FunctionDiff *&Changed = Listed[toText(Name)];
      if (New != Head.end()) {
        keepCommonFigures(Old, New->second);
        // On AMDGPU a callee's registers count for its unchanged callers.
        if (!Changed && Old != New->second && !Result.VariesOnBase) {
          Changed = diff().add_functions();
          Changed->set_function(toText(Name));
          Changed->set_kind(v1::DIFF_KIND_COMMENTS);
        }
      }
      addFunction(Old, Result.BaseQuality);
      addFunction(Old, Changed ? *Changed->mutable_base_quality()
                               : Result.HeadQuality);
    }
    for (const auto &[Name, New] : Head) {
      if (v1::FunctionDiff *Changed = Listed.lookup(toText(Name))) {
        addFunction(New, *Changed->mutable_head_quality());
        addFunction(New, Result.HeadQuality);
      }
    }
  }

  Error verify() {
    const std::optional<StringRef> Asked =
        optionValue(Args, "verify-machineinstrs");
    if (Asked && (Asked->empty() || *Asked == "1" || *Asked == "true"))
      return Error::success();
    const std::string Option = "-verify-machineinstrs";
    ASSIGN_OR_RETURN(const Outcome Head,
                     rerunWith(Again, v1::SIDE_HEAD, Option));
    const std::optional<Failure> New = failureOf(Head);
    if (!New || New->Kind != v1::DIFF_KIND_VERIFIER)
      return Error::success();
    ASSIGN_OR_RETURN(const Outcome Base,
                     rerunWith(Again, v1::SIDE_BASE, Option));
    if (const auto Old = failureOf(Base); Old && Old->masks(*New))
      return Error::success();
    diff().clear_first_pass_text();
    describeFailure(*New, Head.Stderr, diff());
    return Error::success();
  }

  std::vector<std::string> Args;
  Machine For;
  Finding Result;
};

} // namespace

Expected<Finding> examineCase(const Examination &Exam, const Outcome *Base,
                              const Outcome &Head) {
  return Examiner(Exam).examine(Base, Head);
}

} // namespace regbench::triage
