#include "workers/suites/lit/Shell.h"

#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <deque>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace regbench::lit {
namespace {

using enum PipelineResult::Verdict;

constexpr std::chrono::minutes CommandTimeout(2);
constexpr unsigned MessageLines = 8;
constexpr size_t MessageLineBytes = 300;

/// A command's standard streams, and the files that they are redirected to.
struct Streams {
  std::array<int, 3> Numbers;
  std::deque<Descriptor> Opened;

  Error redirect(const Path &Root, const Redirect &R) {
    if (R.How == Redirect::Mode::Duplicate) {
      Numbers[R.Stream] = Numbers[R.File == "1" ? 1 : 2];
      return Error::success();
    }
    const int Flags =
        R.How == Redirect::Mode::Read
            ? O_RDONLY
            : O_WRONLY | O_CREAT |
                  (R.How == Redirect::Mode::Append ? O_APPEND : O_TRUNC);
    ASSIGN_OR_RETURN(Opened.emplace_back(), openFile(Root / R.File, Flags));
    Numbers[R.Stream] = Opened.back().get();
    return Error::success();
  }
};

Expected<ExitStatus> replay(const Outcome &Recorded, const Path &Root,
                            const Streams &Into) {
  // llc buffers its output, so diagnostics tend to come first.
  RETURN_IF_ERROR(writeAll(Into.Numbers[2], Recorded.Stderr, "llc's output"));
  RETURN_IF_ERROR(writeAll(Into.Numbers[1], Recorded.Stdout, "llc's output"));
  for (const OutputFile &File : Recorded.Files)
    if (isContainedPath(File.Name))
      RETURN_IF_ERROR(writeFile(Root / File.Name, File.Content));
  if (Recorded.How == Ending::Exited)
    return ExitStatus{.Code = Recorded.Status};
  return ExitStatus{.Signal = Recorded.Status};
}

Command commandFor(const Shell &In, const SimpleCommand &Simple) {
  Command What{.Args = Simple.Args,
               .Folder = In.Root / Simple.Folder,
               .Environment = Simple.Environment,
               .InheritEnvironment = false};
  What.Environment.emplace_back("LLVM_DISABLE_SYMBOLIZATION=1");
  if (Simple.isLlc()) {
    What.Args.front() = In.Llc;
    append_range(What.Args, In.LlcArgs);
  } else if (isLlvmTool(Simple.program())) {
    What.Args.front() = In.Tools / Simple.Args.front();
  } else if (Simple.program() == "sed") {
    // Without the commands that run programs and write files.
    What.Args.insert(What.Args.begin() + 1, "--sandbox");
  }
  What.View = Path(What.Args.front()).is_absolute()
                  ? viewOfProgram(What.Args.front())
                  : SandboxView();
  What.View->Writable = {In.Root};
  return What;
}

/// After a mismatch FileCheck looks for a similar line, which takes minutes if
/// lines are long. It has failed by then, so it is not waited for.
std::optional<ExitStatus> waitFor(Process &Child, const SimpleCommand &Simple,
                                  const Descriptor &Stderr) {
  constexpr std::chrono::milliseconds Glance(10);
  if (Simple.program() != "FileCheck")
    return Child.wait(CommandTimeout);
  for (auto Glances = CommandTimeout / Glance; Glances; --Glances) {
    if (const std::optional<ExitStatus> Ended = Child.wait(Glance))
      return Ended;
    const std::string Said = expectedToOptional(readAll(Stderr)).value_or("");
    if (StringRef(Said)
            .split(": expected string not found in input\n")
            .second.contains("note: scanning from here"))
      return ExitStatus{.Code = 1};
  }
  return std::nullopt;
}

bool meets(const ExitStatus &Status, Expectation Expected) {
  switch (Expected) {
  case Expectation::Success:
    return Status.Code == 0;
  case Expectation::Failure:
    return Status.Code > 0;
  case Expectation::Crash:
    return Status.Code < 0;
  }
  llvm_unreachable("unknown expectation");
}

std::string complaint(const SimpleCommand &Simple, const ExitStatus &Status,
                      StringRef Stderr) {
  std::vector<std::string> Lines;
  if (Simple.program() != "FileCheck" || Stderr.empty())
    Lines.push_back(
        Simple.Args.front() +
        (Status.Code < 0 ? " ended with signal " + itostr(Status.Signal)
                         : " exited with status " + itostr(Status.Code)) +
        (Simple.Expected == Expectation::Success ? ""
         : Simple.Expected == Expectation::Crash ? ", but is meant to crash"
                                                 : ", but is meant to fail"));
  for (StringRef Line : split(Stderr, '\n')) {
    // What follows FileCheck's first complaint may not have been waited for.
    if (Line.empty() || Lines.size() == MessageLines ||
        Line.ends_with("note: scanning from here"))
      break;
    Lines.push_back(Line.take_front(MessageLineBytes).str());
  }
  return join(Lines, "\n");
}

} // namespace

Expected<PipelineResult> Shell::run(ArrayRef<SimpleCommand> Commands,
                                    const Outcome *Recorded) const {
  ASSIGN_OR_RETURN(Descriptor In, memoryFile());
  for (const SimpleCommand &Simple : Commands) {
    const Outcome *StandIn = std::exchange(Recorded, nullptr);
    if (std::string Why = whyRefused(Simple); !Why.empty())
      return PipelineResult{NotRun, std::move(Why)};
    RETURN_IF_ERROR(createFolder(Root / Simple.Folder));
    for (const std::string &File : Simple.writes())
      RETURN_IF_ERROR(createFolder((Root / File).parent_path()));

    ASSIGN_OR_RETURN(Descriptor Out, memoryFile());
    ASSIGN_OR_RETURN(Descriptor Err, memoryFile());
    Streams Open{{In.get(), Out.get(), Err.get()}};
    for (const Redirect &R : Simple.Redirects)
      if (Error E = Open.redirect(Root, R))
        return PipelineResult{NotRun, toString(std::move(E))};

    ExitStatus Status;
    if (StandIn) {
      ASSIGN_OR_RETURN(Status, replay(*StandIn, Root, Open));
    } else {
      if (ProvideTool && !Simple.isLlc() && isLlvmTool(Simple.program()))
        RETURN_IF_ERROR(ProvideTool(Simple.program()));
      auto Child = Process::start(commandFor(*this, Simple), Open.Numbers);
      if (!Child)
        return PipelineResult{NotRun, toString(Child.takeError())};
      const std::optional<ExitStatus> Ended = waitFor(*Child, Simple, Err);
      if (!Ended)
        return PipelineResult{NotRun, Simple.Args.front() + " timed out"};
      if (isSentFromOutside(Ended->Signal))
        return failure(Simple.Args.front() + " was killed");
      Status = *Ended;
    }
    if (!meets(Status, Simple.Expected)) {
      ASSIGN_OR_RETURN(const std::string Stderr, readAll(Err));
      return PipelineResult{Failed, complaint(Simple, Status, Stderr)};
    }
    In = std::move(Out);
    ::lseek(In.get(), 0, SEEK_SET);
  }
  return PipelineResult{};
}

} // namespace regbench::lit
