// The commands that prepare this machine, and check it.

#include "services/cli/Commands.h"
#include "services/cli/Console.h"
#include "services/cli/Session.h"
#include "services/cli/submission/SuiteLibrary.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "support/Error.h"
#include "support/Postgres.h"
#include "workers/agent/SelfTest.h"
#include "workers/probe/Probe.h"
#include "workers/toolchain/Release.h"
#include "workers/toolchain/host/HostToolchain.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace regbench::cli {
namespace {

/// Gives what it found, or an error that names the remedy.
struct Check {
  const char *Subject;
  Expected<std::string> (*Run)(const Path &State);
  /// What cannot be done without it. Null if nothing can.
  const char *NeededFor = nullptr;
};

Expected<std::string> checkPrograms(const Path &) {
  const Path Tools = toolchain::releaseTools();
  const std::pair<Path, const char *> Programs[] = {
      {"git", "git"},
      {"cmake", "cmake"},
      {"ninja", "ninja-build"},
      {"python3", "python3"},
      {"prlimit", "util-linux"},
      {Tools / "clang++", "clang-22"},
      {Tools / "clang-scan-deps", "clang-tools-22"},
      {Tools / "ld.lld", "lld-22"},
      {Tools / "llvm-tblgen", "llvm-22"},
      {Tools / "FileCheck", "llvm-22-tools"}};
  std::string Missing;
  for (const auto &[Program, Package] : Programs)
    if (const auto Found = sys::findProgramByName(Program.string());
        !Found || !sys::fs::can_execute(*Found))
      (Missing += " ") += Package;
  if (!sys::fs::exists(toolchain::releaseArchive("libLLVMCore.a").string()))
    Missing += " llvm-22-dev";
  if (!Missing.empty())
    return failure("some are missing; run apt-get install" + Missing);
  return "LLVM " LLVM_VERSION_STRING;
}

Expected<std::string> checkDisk(const Path &State) {
  constexpr double RequiredBytes = 12e9;
  std::error_code Ignored;
  const double FreeBytes = std::filesystem::space(State, Ignored).available;
  const std::string Summary = scaled(FreeBytes) + "B free in " + State.string();
  if (FreeBytes < RequiredBytes)
    return failure(Summary + "; free " + scaled(RequiredBytes) +
                   "B, or choose another --state or a lower --cache-limit");
  return Summary;
}

Expected<std::string> checkCounter(const Path &State) {
  const v1::Counter Best = availableEnvironments().front().counter();
  RETURN_IF_ERROR(testCounter(State / "worker", Best, {}));
  return counterName(Best).str();
}

Expected<std::string> checkToolchain(const Path &State) {
  RETURN_IF_ERROR(testToolchain(State / "worker",
                                availableEnvironments().front().counter(), {}));
  ASSIGN_OR_RETURN(const auto Host, toolchain::getHostToolchain());
  return "builds and counts with " + Host->ClangDirectory.string() + " and " +
         Host->GccDirectory.string();
}

Expected<std::string> checkDatabase(const Path &) {
  ASSIGN_OR_RETURN(const ScratchFolder Folder, ScratchFolder::create());
  RETURN_IF_ERROR(PostgresServer::start(Folder / "postgres",
                                        PostgresServer::Durability::Throwaway)
                      .takeError());
  return "starts";
}

Expected<std::string> checkSource(const Path &) {
  ASSIGN_OR_RETURN(const SourceTree Source, toolchain::releaseSource());
  return Source.Repository.folder().string();
}

Expected<std::string> checkSuite(const Path &) {
  Draft Packed;
  RETURN_IF_ERROR(setSuites({"programs"}, Packed));
  return "prepared";
}

Expected<std::string> checkSandbox(const Path &State) {
  RETURN_IF_ERROR(enableSandbox());
  RETURN_IF_ERROR(checkToolchain(State).takeError());
  return "builds and counts under bubblewrap";
}

// The sandbox comes last, since it stays on.
constexpr Check Checks[] = {{"programs", checkPrograms},
                            {"counter", checkCounter},
                            {"toolchain", checkToolchain, "building branches"},
                            {"PostgreSQL", checkDatabase, "`regbench run`"},
                            {"LLVM's source", checkSource, "overlay builds"},
                            {"programs suite", checkSuite, "that suite"},
                            {"disk", checkDisk, "full caches"},
                            {"sandbox", checkSandbox, "`regbench worker`"}};

} // namespace

Error prepareMachine() {
  // The paths are written last, so a reader that takes only one stops nothing.
  ASSIGN_OR_RETURN(const Descriptor Paths, memoryFile());
  for (const char *Script : {"llvm-source", "programs-suite"}) {
    ASSIGN_OR_RETURN(Process Child,
                     Process::start({{installRoot() / "lib/regbench" / Script}},
                                    {-1, Paths.get(), STDERR_FILENO}));
    if (Child.wait()->Code != 0)
      return failure("set-up stopped; remove the cause above, and try again");
  }
  ASSIGN_OR_RETURN(const std::string Lines, readAll(Paths));
  return writeOutput(Lines);
}

CommandOutcome examineMachine(const Place &Location) {
  const Path State = stateFolder(Location);
  consumeError(createFolder(State));
  std::vector<Row> Rows;
  bool Healthy = true;
  for (const Check &Each : Checks) {
    Expected<std::string> Found = Each.Run(State);
    Healthy &= bool(Found);
    if (Found)
      Rows.push_back({{"ok", Each.Subject, *Found}, Tone::Good});
    else
      Rows.push_back(
          {{"PROBLEM", Each.Subject,
            (Each.NeededFor ? "for " + std::string(Each.NeededFor) + ": "
                            : "") +
                toString(Found.takeError())},
           Tone::Bad});
  }
  TerminalWriter Out(outputHasColor());
  Out.table({{"state"}, {"check"}, {"found"}}, Rows);
  RETURN_IF_ERROR(writeOutput(Out.text()));
  return Healthy ? ExitCode::Success : ExitCode::ConditionHolds;
}

} // namespace regbench::cli
