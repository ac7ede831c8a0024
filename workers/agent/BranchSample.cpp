#include "workers/agent/BranchSample.h"

#include "regbench/v1/recipe.pb.h"
#include "workers/agent/CaseMeasurer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <cmath>
#include <map>
#include <set>

using namespace llvm;

namespace regbench {
namespace {

/// Over all targets together.
constexpr size_t MaxAddedCases = 400;
constexpr uint64_t MaxAddedMillis = 4000, MaxCaseMillis = 150;
/// Words match by this many letters, as "coalescer" and "coalescing" do.
constexpr size_t StemLength = 4;

using Terms = std::set<std::string>;

/// Adds \p Name itself, and the stem of each of its words.
void addTerms(StringRef Name, Terms &Out) {
  Out.insert("=" + Name.str());
  std::string Word;
  for (size_t I = 0; I <= Name.size(); ++I) {
    const char C = I < Name.size() ? Name[I] : ' ';
    const bool StartsWord =
        isUpper(C) && I &&
        (isLower(Name[I - 1]) || (I + 1 < Name.size() && isLower(Name[I + 1])));
    if (!isAlpha(C) || StartsWord) {
      if (Word.size() > 2)
        Out.insert(Word.substr(0, StemLength));
      Word.clear();
    }
    if (isAlpha(C))
      Word += toLower(C);
  }
}

struct Candidate {
  v1::Case *Case;
  /// The terms of the edits that its file name or its passes have.
  Terms Matches;
  /// Nothing unless the base's run is stored.
  std::optional<std::vector<size_t>> EnteredChanges;
  double Score = 0;
};

std::vector<Candidate> listCandidates(const Session &S, v1::CaseList &List) {
  Terms EditTerms;
  for (const SourceEdit &Edit : S.Edits)
    for (const std::string &Keyword : Edit.Keywords)
      addTerms(Keyword, EditTerms);

  google::protobuf::RepeatedPtrField<std::string> RowNames;
  RowNumbers Numbers(RowNames);
  std::vector<Candidate> Candidates;
  for (v1::Case &Case : *List.mutable_cases()) {
    if (Case.sample() || !Case.family().empty())
      continue;
    Candidate &Next = Candidates.emplace_back(&Case);
    addTerms(sys::path::stem(Case.file()), Next.Matches);
    if (v1::Recipe Recipe; Recipe.ParseFromString(Case.recipe()))
      for (const std::string &Pass : Recipe.passes())
        addTerms(Pass, Next.Matches);
    std::erase_if(Next.Matches, [&](const std::string &Term) {
      return !EditTerms.contains(Term);
    });
    if (S.Changes && S.Stores.Base)
      if (const auto Stored =
              S.Stores.Base->find(getMeasurementKey(Case, 0), Numbers);
          Stored && !Stored->Entered.empty())
        Next.EnteredChanges = S.Changes->findEnteredChanges(Stored->Entered);
  }
  return Candidates;
}

/// A term or a changed function weighs more, the fewer cases have it.
void scoreCandidates(std::vector<Candidate> &Candidates) {
  std::map<std::string, size_t> TermCounts;
  std::map<size_t, size_t> FunctionCounts;
  size_t StoredCount = 0;
  for (const Candidate &Each : Candidates) {
    for (const std::string &Term : Each.Matches)
      ++TermCounts[Term];
    StoredCount += Each.EnteredChanges.has_value();
    for (const size_t Function :
         Each.EnteredChanges.value_or(std::vector<size_t>()))
      ++FunctionCounts[Function];
  }
  // Entering a function is a fact, and a name is only a hint.
  constexpr double FunctionWeight = 100;
  for (Candidate &Each : Candidates) {
    double Rarity = 0;
    for (const size_t Function :
         Each.EnteredChanges.value_or(std::vector<size_t>()))
      Rarity = std::max(
          Rarity, std::log(double(StoredCount + 1) / FunctionCounts[Function]));
    Each.Score = FunctionWeight * Rarity;
    for (const std::string &Term : Each.Matches)
      Each.Score += std::log(double(Candidates.size()) / TermCounts[Term]);
  }
}

} // namespace

void extendSample(const Session &S, v1::CaseList &List) {
  if (!S.Checked.Head)
    return;
  std::vector<Candidate> Candidates = listCandidates(S, List);
  scoreCandidates(Candidates);
  // Files take turns, since the RUN lines of one file tend to reach the same
  // code.
  StringMap<unsigned> RunLineCounts;
  std::vector<std::tuple<bool, double, uint64_t, const Candidate *>> Order;
  for (const Candidate &Each : Candidates)
    Order.emplace_back(RunLineCounts[Each.Case->file()]++ >= 2, -Each.Score,
                       xxh3_64bits(Each.Case->name()), &Each);
  sort(Order);

  size_t AddedCount = 0;
  uint64_t AddedMillis = 0;
  for (const auto &[IsLateRunLine, Score, Hash, Each] : Order) {
    if (Each->EnteredChanges && Each->EnteredChanges->empty() &&
        !S.ChecksEveryCase)
      continue;
    const uint64_t Millis = Each->Case->estimated_millis();
    if (AddedCount < MaxAddedCases && AddedMillis + Millis <= MaxAddedMillis &&
        Millis <= MaxCaseMillis) {
      Each->Case->set_sample(true);
      Each->Case->set_output_only(true);
      ++AddedCount;
      AddedMillis += Millis;
    } else if (Each->EnteredChanges) {
      List.set_omitted_reaching_count(List.omitted_reaching_count() + 1);
    }
  }
}

} // namespace regbench
