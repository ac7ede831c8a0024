// A permutation test for each changed part. If both sides drew their output
// from one distribution, each departure from the base's output would be as
// likely on the base as on the head. N departures, all on the head, then have a
// chance of about 2^-N.

#include "workers/triage/Stability.h"

#include "support/DiffKinds.h"
#include "support/Error.h"
#include "workers/triage/Reruns.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

constexpr unsigned Layouts = 8;
constexpr unsigned MaxSamples = 64;
constexpr unsigned MaxSamplesOverLimits = 2;
constexpr unsigned SamplesOfFailure = 3;

/// The departures that convict the branch. An order that depends on addresses
/// mostly keeps the size of the text, so such changes need the most.
constexpr unsigned DeparturesInDoubt = 12;
/// After MaxSamples, fewer are enough to report non-determinism.
constexpr unsigned DeparturesOfRareVariation = 7;
constexpr unsigned DeparturesOfResizedCode = 5;
constexpr unsigned DeparturesOfPermutedLiveIns = 6;
constexpr unsigned DeparturesOfLiveIns = 2;
/// Chance hardly repeats itself in this many functions of a program at once.
constexpr unsigned ManyFunctions = 4, DeparturesOfManyFunctions = 3;

/// Past the last layout, an include path that leads nowhere moves the heap.
Expected<Outcome> sample(Rerunner &Again, v1::Side Side, unsigned Number) {
  constexpr size_t Stride = 208;
  std::vector<std::string> Padding;
  if (Number >= Layouts)
    Padding.push_back("-I=" + std::string(Number * Stride, '_'));
  return rerunWith(Again, Side, Padding, Number % Layouts);
}

bool hitLimit(const Outcome &Run) {
  return Run.How == Ending::TimedOut || Run.How == Ending::OutOfMemory;
}

uint64_t digestIn(const Fingerprint &Print, const std::string &Key) {
  const auto Found = Print.find(Key);
  return Found == Print.end() ? 0 : Found->second;
}

unsigned departuresNeeded(const Change &C) {
  if (isLiveInsOnly(C.Kind))
    return C.Base.Text.size() == C.Head.Text.size()
               ? DeparturesOfPermutedLiveIns
               : DeparturesOfLiveIns;
  return C.Base.Text.count('\n') == C.Head.Text.count('\n')
             ? DeparturesInDoubt
             : DeparturesOfResizedCode;
}

struct Evidence {
  uint64_t Base;
  uint64_t Head;
  unsigned Departures = 1;
  bool BaseVaries = false;
  bool HeadVaries = false;
};

} // namespace

Expected<Variation> dropUnstable(std::vector<Change> &Changes,
                                 const Output &Base, const Output &Head,
                                 Rerunner &Again, bool IsProgram) {
  const Fingerprint FirstBase = Base.fingerprint();
  const Fingerprint FirstHead = Head.fingerprint();
  std::vector<Evidence> Seen;
  // The case is as doubtful as the clearest change of its worst kind.
  unsigned Needed = DeparturesInDoubt;
  const v1::DiffKind Worst = worstKind(Changes);
  for (const Change &C : Changes) {
    Seen.push_back({digestIn(FirstBase, C.Key), digestIn(FirstHead, C.Key)});
    if (C.Kind == Worst)
      Needed = std::min(Needed, departuresNeeded(C));
  }

  if (IsProgram && count_if(Changes, [](const Change &C) {
                     return isCodeKind(C.Kind) && !C.function().empty();
                   }) >= ManyFunctions)
    Needed = std::min(Needed, DeparturesOfManyFunctions);

  const auto IsOpen = [&](const Evidence &E) {
    return !E.BaseVaries && E.Departures < Needed;
  };
  unsigned OverLimits = 0;
  for (unsigned Number = 1; Number < MaxSamples && any_of(Seen, IsOpen) &&
                            OverLimits < MaxSamplesOverLimits;
       ++Number) {
    ASSIGN_OR_RETURN(const Outcome OldRun,
                     sample(Again, v1::SIDE_BASE, Number));
    ASSIGN_OR_RETURN(const Outcome NewRun,
                     sample(Again, v1::SIDE_HEAD, Number));
    if (hitLimit(OldRun) || hitLimit(NewRun)) {
      ++OverLimits;
      continue;
    }
    const Fingerprint Old = Output(OldRun).fingerprint();
    const Fingerprint New = Output(NewRun).fingerprint();
    if (Old != FirstBase || New != FirstHead)
      Needed = DeparturesInDoubt;
    for (auto [C, E] : zip(Changes, Seen)) {
      E.BaseVaries |= digestIn(Old, C.Key) != E.Base;
      E.HeadVaries |= digestIn(New, C.Key) != E.Head;
      E.Departures += digestIn(New, C.Key) != E.Base;
    }
  }

  std::vector<Change> Blamed;
  Variation Dropped;
  for (auto [C, E] : zip(Changes, Seen)) {
    const bool IsUndecided =
        E.HeadVaries && IsOpen(E) && E.Departures < DeparturesOfRareVariation;
    Dropped.OnBase |= E.BaseVaries;
    Dropped.OnHead |= IsUndecided;
    if (E.BaseVaries || IsUndecided)
      continue;
    if (E.HeadVaries)
      C.Kind = v1::DIFF_KIND_NONDETERMINISTIC;
    Blamed.push_back(std::move(C));
  }

  Changes = std::move(Blamed);
  return Dropped;
}

Expected<bool> baseCanEndAs(const std::optional<Failure> &Head,
                            Rerunner &Again) {
  for (unsigned Number = 1; Number <= SamplesOfFailure; ++Number) {
    ASSIGN_OR_RETURN(const Outcome Run, sample(Again, v1::SIDE_BASE, Number));
    const std::optional<Failure> Base = failureOf(Run);
    if (Base && Head ? Base->hasCauseOf(*Head) : !Base && !Head)
      return true;
    if (hitLimit(Run))
      break;
  }
  return false;
}

} // namespace regbench::triage
