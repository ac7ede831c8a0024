// Words, orders and cuts what a Diff says.

#include "workers/triage/Description.h"

#include "support/Bytes.h"
#include "support/DiffKinds.h"
#include "workers/triage/UnifiedDiff.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regbench::triage {
namespace {

constexpr size_t MaxNamesInMessage = 6;

std::string fitted(StringRef Bytes, v1::Diff &Out) {
  std::string Text = toText(Bytes.take_front(MaxTextBytes + 1));
  if (cutToSize(Text))
    Out.set_truncated(true);
  return Text;
}

void merge(const UnitChange &From, UnitChange &Into) {
  Into.Gained.insert(From.Gained.begin(), From.Gained.end());
  Into.Lost.insert(From.Lost.begin(), From.Lost.end());
  Into.Ambiguous.insert(From.Ambiguous.begin(), From.Ambiguous.end());
}

std::string someOf(const std::set<std::string> &Names) {
  const size_t Shown = std::min(Names.size(), MaxNamesInMessage);
  std::string Text = join(Names.begin(), std::next(Names.begin(), Shown), ", ");
  if (Shown < Names.size())
    Text += " and " + utostr(Names.size() - Shown) + " more";
  return Text;
}

std::string messageFor(ArrayRef<Change> Changes, v1::DiffKind Kind) {
  UnitChange Units;
  std::set<std::string> Places;
  for (const Change &C : Changes) {
    merge(C.Units, Units);
    if (C.Kind == Kind && !C.function().empty())
      Places.insert(C.function().take_front(60).str());
  }
  std::vector<std::string> Said;
  if (Kind == v1::DIFF_KIND_NONDETERMINISTIC)
    return "the head's output depends on where data lies in memory";
  if (Kind == v1::DIFF_KIND_DIAGNOSTICS)
    return "warnings, remarks or other messages differ";
  if (!isLiveInsOnly(Kind))
    Said.push_back(Places.empty() ? "outside functions"
                                  : "in " + someOf(Places));
  if (!Units.Gained.empty())
    Said.push_back("live-ins gain " + someOf(Units.Gained));
  if (!Units.Lost.empty())
    Said.push_back("live-ins lose " + someOf(Units.Lost));
  if (isLiveInsOnly(Kind) && !Units.Ambiguous.empty())
    Said.push_back("ambiguous: " + someOf(Units.Ambiguous));
  return join(Said, "; ");
}

/// The worst changes come first, so that a cut takes the mildest.
std::string textOf(ArrayRef<Change> Changes) {
  std::vector<const Change *> Sorted;
  for (const Change &C : Changes)
    Sorted.push_back(&C);
  sort(Sorted, [](const Change *A, const Change *B) {
    return std::pair(rankOf(A->Kind), A) < std::pair(rankOf(B->Kind), B);
  });
  std::string Text;
  StringRef Current;
  for (const Change *C : Sorted) {
    if (Text.size() > MaxTextBytes)
      break;
    if (std::exchange(Current, C->StreamName) != C->StreamName)
      Text += diffHeader(Current);
    if (C->Form == Format::Binary)
      Text += "Binary outputs differ (" + utostr(C->Base.Text.size()) +
              " and " + utostr(C->Head.Text.size()) + " bytes)\n";
    else if (C->Base.Text.empty() && C->Head.Text.empty())
      Text += "The functions come in another order\n";
    else
      appendHunks(C->Base, C->Head, Text);
  }
  return Text;
}

} // namespace

void describeChanges(ArrayRef<Change> Changes, v1::Diff &Out) {
  Out.set_kind(worstKind(Changes));
  Out.set_message(toText(messageFor(Changes, Out.kind())));
  Out.set_text(fitted(textOf(Changes), Out));

  // A function that is dumped several times is listed once.
  MapVector<StringRef, std::pair<v1::DiffKind, UnitChange>> Functions;
  for (const Change &C : Changes) {
    auto &[Kind, Units] =
        Functions[C.function().empty() ? StringRef(OutsideFunctions)
                                       : C.function()];
    if (rankOf(C.Kind) < rankOf(Kind))
      Kind = C.Kind;
    merge(C.Units, Units);
  }
  for (const auto &[Name, Found] : Functions) {
    v1::FunctionDiff &Function = *Out.add_functions();
    Function.set_function(toText(Name));
    Function.set_kind(Found.first);
    for (const std::string &Unit : Found.second.Gained)
      Function.add_units_gained(toText(Unit));
    for (const std::string &Unit : Found.second.Lost)
      Function.add_units_lost(toText(Unit));
    for (const std::string &Registers : Found.second.Ambiguous)
      Function.add_ambiguous_registers(toText(Registers));
  }
}

void describeFailure(const Failure &Failed, StringRef Stderr, v1::Diff &Out) {
  Out.set_kind(Failed.Kind);
  Out.set_message(toText(Failed.summary()));
  Out.set_first_pass(toText(Failed.Pass));
  // The verifier prints the whole function before it says what is wrong.
  const size_t Report = Stderr.find("*** Bad machine code: ");
  if (Stderr.size() > MaxTextBytes && Report != StringRef::npos) {
    Stderr = Stderr.substr(Report);
    Out.set_truncated(true);
  }
  Out.set_stderr(fitted(Stderr, Out));
}

void appendText(StringRef Text, v1::Diff &Out) {
  Out.set_text(fitted(Out.text() + Text.str(), Out));
}

void addTextDiff(StringRef Title, StringRef Base, StringRef Head,
                 v1::Diff &Out) {
  if (Base == Head)
    return;
  // An endless loop that prints must not displace the diffs that follow.
  constexpr size_t MaxGrowthBytes = 4096;
  std::string Text = diffHeader(Title);
  appendHunks({"", "", Base},
              {"", "", Head.take_front(2 * Base.size() + MaxGrowthBytes)},
              Text);
  appendText(Text, Out);
}

void describeDivergence(const Divergence &First, v1::Diff &Out) {
  Out.set_first_pass(toText(First.Pass));
  Out.set_first_pass_text(fitted(First.Text, Out));
}

} // namespace regbench::triage
