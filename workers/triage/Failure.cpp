// Reads the verifier's reports, fatal errors and stack dumps.

#include "workers/triage/Failure.h"

#include "support/DiffKinds.h"
#include "workers/triage/Listing.h"
#include "workers/triage/Noise.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <cstring>

using namespace llvm;

namespace regbench::triage {
namespace {

constexpr size_t MaxMessageBytes = 300;

bool isNameCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '.' || C == '$';
}

/// Drops the word after "function", and the names and numbers of values.
std::string generalize(StringRef Text) {
  Text = Text.take_front(MaxMessageBytes).trim();
  // "in function f void (i32): unsupported call"
  if (Text.starts_with("in function ") && Text.contains("): "))
    Text = Text.split("): ").second;
  // "Cannot select: t5: i32 = ctpop t2"
  if (Text.starts_with("Cannot select: ") && Text.contains(" = "))
    return "Cannot select: " + Text.split(" = ")
                                   .second
                                   .take_while([](char C) {
                                     return isNameCharacter(C) || C == ':';
                                   })
                                   .str();
  std::string Out;
  while (!Text.empty()) {
    const StringRef Said = Out;
    const bool Quoted =
        Said.ends_with("function '") || Said.ends_with("function \"") ||
        Said.ends_with("in function: ") || Said.ends_with("in function ");
    const size_t Name = Text.take_while(isNameCharacter).size();
    if (Name > 0 && (Quoted || Said.ends_with("@") || Said.ends_with("%")))
      Out += "...";
    else
      Out += Text.take_front(std::max<size_t>(Name, 1));
    Text = Text.drop_front(std::max<size_t>(Name, 1));
  }
  return Out;
}

/// Drops "file:1:2: " from the front of \p Text.
StringRef withoutPosition(StringRef Text) {
  const auto [Position, Rest] = Text.split(": ");
  const auto [File, Column] = Position.rsplit(':');
  return File.contains(':') && !Column.empty() && all_of(Column, isDigit)
             ? Rest
             : Text;
}

/// The complaint in a line of standard error, if there is one.
StringRef complaintIn(StringRef Line) {
  if (Line.consume_front("LLVM ERROR: "))
    return Line;
  if (const size_t At = Line.find("Assertion `"); At != StringRef::npos)
    return Line.substr(At);
  if (Line.starts_with("error: ") || Line.contains(": error: "))
    return withoutPosition(Line.split("error: ").second);
  if (Line.starts_with("Unknown command line") || Line.starts_with("for the "))
    return Line;
  return "";
}

/// The innermost pass in the stack dump.
StringRef runningPass(StringRef Stderr) {
  constexpr StringLiteral Marker = ".\tRunning pass ";
  const size_t At = Stderr.rfind(Marker);
  if (At == StringRef::npos)
    return "";
  StringRef Rest = Stderr.substr(At + Marker.size());
  const StringRef Line =
      takeLine(Rest).drop_while([](char C) { return C == '\'' || C == '"'; });
  return Line.take_front(std::min(Line.find("' on "), Line.find("\" on ")));
}

void readStandardError(StringRef Stderr, Failure &Out) {
  const std::string Log = withoutNoise(Stderr);
  StringRef Rest = Log;
  StringRef Previous;
  StringRef Banner;
  while (!Rest.empty()) {
    StringRef Line = takeLine(Rest).rtrim();
    const bool Verifying = Out.Kind == v1::DIFF_KIND_VERIFIER;
    StringRef Complaint = complaintIn(Line);
    if (Line.consume_front("*** Bad machine code: ")) {
      Line.consume_back(" ***");
      Complaint = Line;
      if (!Verifying)
        Out.Message = generalize(Line);
      Out.Kind = v1::DIFF_KIND_VERIFIER;
    } else if (Line.starts_with("UNREACHABLE executed")) {
      Complaint = Previous.empty() ? "UNREACHABLE executed" : Previous;
    } else if (Verifying) {
      if (Out.Function.empty() && Line.consume_front("- function:"))
        Out.Function = Line.trim();
    } else if (Line.consume_front("# After ")) {
      Banner = Line;
    } else if (Line.consume_front("# Broken machine function found after")) {
      Banner = Line.split('"').second.split('"').first;
    }
    // The count at the end of the verifier's report adds nothing.
    if (!Complaint.empty() && !Complaint.ends_with(" machine code errors."))
      Out.Complaints.push_back(Complaint.str());
    Previous = Line;
  }

  // A pass may call the verifier itself, under any banner.
  const StringRef Running = runningPass(Stderr);
  const bool InVerifier =
      Running.empty() || Running == "Verify generated machine code" ||
      Running.starts_with("verify") || Running.contains('(');
  Out.Pass =
      Out.Kind == v1::DIFF_KIND_VERIFIER && InVerifier ? Banner : Running;
}

} // namespace

std::string Failure::summary() const {
  std::vector<std::string> Said = {Message};
  if (Kind == v1::DIFF_KIND_VERIFIER)
    for (const std::string &Complaint : Complaints)
      addComplaint(Said, generalize(Complaint));
  return join(Said, ComplaintSeparator);
}

bool Failure::masks(const Failure &Other) const {
  return Function != Other.Function || Pass != Other.Pass ||
         is_contained(Complaints, Other.Message) || hasCauseOf(Other);
}

std::optional<Failure> failureOf(const Outcome &Run) {
  if (Run.succeeded())
    return std::nullopt;
  if (Run.How == Ending::TimedOut)
    return Failure{v1::DIFF_KIND_TIMEOUT, "over the time limit", Run.LastPass};

  Failure Out;
  readStandardError(Run.Stderr, Out);
  if (Out.Pass.empty() && Out.Kind != v1::DIFF_KIND_VERIFIER &&
      Run.How != Ending::Exited)
    Out.Pass = Run.LastPass;
  if (Run.How == Ending::OutOfMemory)
    return Failure{v1::DIFF_KIND_MEMORY, "over the memory limit", Out.Pass};
  if (Out.Kind == v1::DIFF_KIND_VERIFIER)
    return Out;
  if (Run.How == Ending::Signalled) {
    Out.Kind = v1::DIFF_KIND_CRASH;
    // An abort follows its cause. Other signals are the cause.
    const char *Signal = ::sigdescr_np(Run.Status);
    if (Run.Status == SIGABRT && !Out.Complaints.empty())
      Out.Message = generalize(Out.Complaints.back());
    else
      Out.Message = Signal ? Signal : "signal " + itostr(Run.Status);
  } else {
    Out.Message = Out.Complaints.empty() ? "exit status " + itostr(Run.Status)
                                         : generalize(Out.Complaints.front());
  }
  return Out;
}

} // namespace regbench::triage
