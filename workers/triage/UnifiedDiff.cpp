// Myers's O(ND) algorithm, run in rounds of bounded cost. A diff that fits one
// round is minimal; a longer one is correct.

#include "workers/triage/UnifiedDiff.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace regbench::triage {
namespace {

using Lines = ArrayRef<StringRef>;

constexpr size_t Context = 3;
constexpr ptrdiff_t MaxEditsInRound = 1500;
/// Bounds the comparisons that repetitive text can cause in a round.
constexpr ptrdiff_t FreeComparisons = 4'000'000;
constexpr ptrdiff_t ComparisonsPerLine = 8;

std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> All;
  while (!Text.empty())
    All.push_back(takeLine(Text));
  return All;
}

/// Finds the edits that lead furthest into two texts.
class Round {
public:
  Round(Lines A, Lines B) : A(A), B(B) {}

  /// One of ' ', '-' and '+' for each line.
  std::string script() {
    ptrdiff_t Comparisons = 0;
    ptrdiff_t Furthest = -1;
    ptrdiff_t BestD = 0;
    ptrdiff_t BestK = 0;
    for (ptrdiff_t D = 0;
         D <= MaxEditsInRound && Furthest < std::ssize(A) + std::ssize(B) &&
         Comparisons <= FreeComparisons + ComparisonsPerLine * (Furthest + 1);
         ++D) {
      Reach.emplace_back(D + 1, -1);
      for (ptrdiff_t K = -D; K <= D; K += 2) {
        ptrdiff_t X = D == 0 ? 0 : step(D, K).first;
        if (X < 0)
          continue;
        for (; X < std::ssize(A) && X - K < std::ssize(B) && A[X] == B[X - K];
             ++X)
          ++Comparisons;
        Reach[D][(K + D) / 2] = X;
        if (2 * X - K > Furthest)
          std::tie(Furthest, BestD, BestK) = std::tuple(2 * X - K, D, K);
      }
    }
    std::string Script;
    for (ptrdiff_t D = BestD, K = BestK; D > 0; --D) {
      const auto [X, Edit] = step(D, K);
      Script.append(reach(D, K) - X, ' ');
      Script += Edit;
      K += Edit == '+' ? 1 : -1;
    }
    Script.append(reach(0, 0), ' ');
    std::ranges::reverse(Script);
    return Script;
  }

private:
  /// The lines of A that D edits can cover on diagonal K, or -1.
  ptrdiff_t reach(ptrdiff_t D, ptrdiff_t K) const {
    return std::abs(K) > D ? -1 : Reach[D][(K + D) / 2];
  }

  /// The best edit onto diagonal K, and where in A it leads, or -1.
  std::pair<ptrdiff_t, char> step(ptrdiff_t D, ptrdiff_t K) const {
    ptrdiff_t Added = reach(D - 1, K + 1);
    if (Added - K > std::ssize(B))
      Added = -1;
    ptrdiff_t Removed = reach(D - 1, K - 1);
    Removed = Removed < 0 || Removed == std::ssize(A) ? -1 : Removed + 1;
    return Added >= Removed ? std::pair(Added, '+') : std::pair(Removed, '-');
  }

  Lines A;
  Lines B;
  std::vector<std::vector<ptrdiff_t>> Reach;
};

/// Ends early once there are more edits than a diff has room for.
std::string editScript(Lines A, Lines B) {
  std::string Script;
  for (size_t Edits = 0;
       (!A.empty() || !B.empty()) && Edits <= MaxTextBytes / 2;) {
    const std::string More = Round(A, B).script();
    const size_t Added = count(More, '+');
    const size_t Removed = count(More, '-');
    A = A.drop_front(More.size() - Added);
    B = B.drop_front(More.size() - Removed);
    Edits += Added + Removed;
    Script += More;
  }
  return Script;
}

std::string range(size_t FirstLine, size_t Size) {
  return (Twine(FirstLine - (Size == 0)) + "," + Twine(Size)).str();
}

} // namespace

bool cutToSize(std::string &Text) {
  if (Text.size() <= MaxTextBytes)
    return false;
  const std::string Notice =
      ("\n[cut at " + Twine(MaxTextBytes / 1024) +
       " KiB; `regbench reproduce` gives the whole outputs]\n")
          .str();
  size_t Size = MaxTextBytes - Notice.size();
  if (const size_t LineEnd = Text.rfind('\n', Size);
      LineEnd != std::string::npos && LineEnd > Size / 2)
    Size = LineEnd;
  // Stay in front of a UTF-8 sequence.
  while (Size > 0 && (Text[Size] & 0xC0) == 0x80)
    --Size;
  Text.resize(Size);
  Text += Notice;
  return true;
}

std::string diffHeader(StringRef StreamName) {
  StreamName.consume_front("./");
  return ("--- base/" + StreamName + "\n+++ head/" + StreamName + "\n").str();
}

void appendHunks(const Part &Base, const Part &Head, std::string &Out) {
  if (Out.size() > MaxTextBytes)
    return;
  const std::vector<StringRef> A = linesOf(Base.Text);
  const std::vector<StringRef> B = linesOf(Head.Text);
  const std::string Edits = editScript(A, B);
  const StringRef Name = Base.Function.empty() ? Head.Function : Base.Function;
  const std::string Gap(2 * Context + 1, ' ');

  size_t X = 0;
  size_t Y = 0;
  StringRef Script = Edits;
  for (size_t Same;
       Out.size() <= MaxTextBytes &&
       (Same = Script.find_first_not_of(' ')) != StringRef::npos;) {
    const size_t Skipped = Same - std::min(Same, Context);
    X += Skipped;
    Y += Skipped;
    Script = Script.drop_front(Skipped);
    const StringRef Hunk = Script.take_front(
        Script.take_front(Script.find(Gap)).rtrim(' ').size() + Context);
    Script = Script.drop_front(Hunk.size());

    Out += "@@ -" + range(Base.FirstLine + X, Hunk.size() - Hunk.count('+')) +
           " +" + range(Head.FirstLine + Y, Hunk.size() - Hunk.count('-')) +
           (Name.empty() ? " @@" : " @@ ") + Name.str() + "\n";
    for (const char Edit : Hunk) {
      if (Out.size() > MaxTextBytes)
        return;
      Out += Edit;
      Out += (Edit == '+' ? B[Y] : A[X]).take_front(MaxTextBytes);
      Out += '\n';
      X += Edit != '+';
      Y += Edit != '-';
    }
  }
}

} // namespace regbench::triage
