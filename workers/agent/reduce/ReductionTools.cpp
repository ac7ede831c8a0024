#include "workers/agent/reduce/ReductionTools.h"

#include "support/Bytes.h"
#include "workers/probe/Implementations.h"
#include "workers/suites/ModuleFacts.h"
#include "workers/triage/Failure.h"
#include "workers/triage/Reruns.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <array>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;

namespace regbench {

Expected<ReductionTools> ReductionTools::create(const Session &S,
                                                const std::stop_token &Stop) {
  for (const char *Tool : {"llvm-reduce", "llvm-extract", "llvm-dis"}) {
    if (S.ProvideTool)
      RETURN_IF_ERROR(S.ProvideTool(Tool, {}, Stop));
    if (!sys::fs::can_execute((S.Suites.Tools / Tool).string()))
      return inputError(Twine("the baseline has no ") + Tool +
                        "; build it in " + S.Suites.Tools.string());
  }
  return ReductionTools(S.Suites.Tools, Stop);
}

Command ReductionTools::createCommand(const char *Tool,
                                      ArrayRef<std::string> Args) const {
  Command Result{.Args = {Directory / Tool},
                 .Environment = loaderEnvironment(),
                 .InheritEnvironment = false,
                 .View = viewOfProgram(Directory / Tool),
                 .Stop = Stop};
  append_range(Result.Args, Args);
  return Result;
}

Expected<std::optional<std::string>>
ReductionTools::filterModule(Command Tool, StringRef Module) const {
  Tool.Input = Module;
  Tool.Timeout = minutes(5);
  ASSIGN_OR_RETURN(CommandResult Result, runCommand(Tool));
  return Result.succeeded() ? std::optional(std::move(Result.Stdout))
                            : std::nullopt;
}

Expected<std::optional<std::string>>
ReductionTools::disassemble(StringRef Module, bool PreservesUseLists) const {
  if (!isBitcode(Module))
    return Module.str();
  Command Tool = createCommand("llvm-dis", {"-o", "-"});
  if (PreservesUseLists)
    Tool.Args.emplace_back("-preserve-ll-uselistorder");
  return filterModule(std::move(Tool), Module);
}

Expected<std::optional<std::string>>
ReductionTools::extractFunction(StringRef Module,
                                const std::string &Function) const {
  return filterModule(
      createCommand("llvm-extract", {"-S", "-o", "-", "--func=" + Function}),
      Module);
}

/// llvm-reduce needs a target machine to read MIR.
static std::vector<std::string> getTargetArguments(const StandaloneCase &Case) {
  std::vector<std::string> Args;
  if (!Case.IsMir)
    return Args;
  for (const char *Name : {"mtriple", "march", "mcpu", "mattr"})
    if (const auto Value = triage::optionValue(Case.Args.Head, Name);
        Value && !Value->empty())
      Args.push_back(formatv("-{0}={1}", Name, *Value));
  return Args;
}

/// Reads the candidate that the test script names on \p Socket. Nothing once
/// llvm-reduce has exited, which closes the socket.
static Expected<std::optional<std::string>>
readCandidate(const Descriptor &Socket, const Path &Directory) {
  std::array<char, 4096> Buffer;
  const ssize_t Size = ::read(Socket.get(), Buffer.data(), Buffer.size());
  if (Size <= 0)
    return std::nullopt;
  // The tool may be a submitter's code, so it cannot name any other file.
  const StringRef Name =
      sys::path::filename(StringRef(Buffer.data(), Size).trim());
  ASSIGN_OR_RETURN(
      const Descriptor File,
      openFile(Directory / Name.str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
  return readAll(File);
}

Expected<std::string> ReductionTools::reduce(
    const StandaloneCase &Case, StringRef Module,
    steady_clock::time_point Deadline,
    function_ref<Expected<bool>(StringRef)> IsInteresting) const {
  ASSIGN_OR_RETURN(const ScratchFolder Scratch, ScratchFolder::create());
  RETURN_IF_ERROR(writeFile(Scratch / Case.getFileName(), Module));
  // The test only passes the candidate's name to this process, which has the
  // compilers running.
  Command Reducer = createCommand(
      "llvm-reduce",
      {"--test=/bin/sh", "--test-arg=-c",
       R"(--test-arg=echo "$0" >&3 && read -r status <&3 && exit "$status")",
       "--in-place", Case.getFileName()});
  append_range(Reducer.Args, getTargetArguments(Case));
  Reducer.Folder = Scratch.path();
  Reducer.Environment.push_back("TMPDIR=" + Scratch.path().string());
  Reducer.View->Writable = {Scratch.path()};
  ASSIGN_OR_RETURN(auto Sockets, socketPair());
  ASSIGN_OR_RETURN(const Descriptor Log, memoryFile());
  ASSIGN_OR_RETURN(
      Process Child,
      Process::start(Reducer, {-1, -1, Log.get(), Sockets.second.get()}));
  Sockets.second = Descriptor();

  while (true) {
    const auto Remaining = ceil<milliseconds>(Deadline - steady_clock::now());
    if (Remaining.count() <= 0 ||
        waitReadable(Sockets.first, Remaining, Stop) != Readiness::Ready) {
      if (Stop.stop_requested())
        return failure("the reduction was stopped");
      return "the time budget ran out";
    }
    ASSIGN_OR_RETURN(const auto Candidate,
                     readCandidate(Sockets.first, Scratch.path()));
    if (!Candidate)
      break;
    ASSIGN_OR_RETURN(const bool IsKept, IsInteresting(*Candidate));
    ::send(Sockets.first.get(), IsKept ? "0\n" : "1\n", 2, MSG_NOSIGNAL);
  }
  if (const auto Status = Child.wait(seconds(10), Stop);
      Status && Status->Code == 0)
    return "";
  ASSIGN_OR_RETURN(const std::string Stderr, readAll(Log));
  const auto Failed = triage::failureOf({.Status = 1, .Stderr = Stderr});
  return toText("llvm-reduce failed" +
                (Failed->Complaints.empty() ? "" : ": " + Failed->Message));
}

} // namespace regbench
