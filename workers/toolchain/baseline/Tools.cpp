#include "workers/toolchain/baseline/Tools.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/toolchain/baseline/BuildOutputs.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

#include <format>
#include <spdlog/spdlog.h>

using namespace llvm;

namespace regbench::toolchain {

static Path getToolDirectory(const PairRequest &Request) {
  return Request.Options.Folder / "programs" /
         digestOfParts(
             {Request.Host->Digest, Request.Sources.Base.Tree,
              join(Request.Targets, ","),
              Request.UserBuild
                  ? join(Request.UserBuild->getDirectory().createCMakeCommand(
                             *Request.Host),
                         "\n")
                  : ""});
}

BaselineTools::BaselineTools(PairRequest Given, const v1::BaselineInfo &Info)
    : Request(std::move(Given)), Programs(getToolDirectory(Request)) {
  // Another worker may have compiled the baseline.
  Request.Options.Preparation.Clear();
  *Request.Options.Preparation.add_baselines() = Info;
}

Error BaselineTools::buildTool(BuildSession &Session, const std::string &Name,
                               const std::stop_token &Stop) const {
  Tree &Reference = Session.Reused.getTree();
  RETURN_IF_ERROR(addProgram(Session.Work, Reference, Name));
  ASSIGN_OR_RETURN(LinkInputs Inputs,
                   Session.Build.compile(Reference, Name, Session.Linked, {}));
  ASSIGN_OR_RETURN(Inputs.Objects["AbsentTargets.o"],
                   Session.Build.compileAbsentTargets(Reference));
  ASSIGN_OR_RETURN(
      const Path Program,
      Linker(Request.Options.Folder, Request.Host).linkTool(Inputs, Stop));
  // A program such as llvm-readelf acts on the name that it is started by.
  const Path TempFile = Session.Work.folder() / "tool";
  RETURN_IF_ERROR(removeAll(TempFile));
  std::error_code Code;
  if (std::filesystem::create_hard_link(Program, TempFile, Code); Code)
    return systemError("link " + TempFile.string(), Code);
  return Programs.addFile(Name, TempFile).takeError();
}

Error BaselineTools::provideTool(StringRef Name, const BuildProgress &Progress,
                                 const std::stop_token &Stop) {
  if (Programs.findFile(Name.str()))
    return Error::success();
  const std::lock_guard Lock(Mutex);
  if (FailedNames.contains(Name.str()) || Programs.findFile(Name.str()))
    return Error::success();

  const std::string Activity =
      "building " + Name.str() + " for the tests that run it";
  spdlog::info("{}", Activity);
  const BuildProgress ToolProgress{
      [&](StringRef, uint64_t DoneCount, uint64_t TotalCount) {
        Progress(TotalCount ? std::format("{} ({} of {} steps)", Activity,
                                          DoneCount, TotalCount)
                            : Activity);
      }};
  ToolProgress("");
  const scope_exit ClearActivity([&] { Progress(""); });
  const auto [Code, Message] = takeErrorDetails(
      withBuildSession(Request, ToolProgress, Stop, [&](BuildSession &Session) {
        return buildTool(Session, Name.str(), Stop);
      }));
  if (Message.empty())
    return Error::success();
  if (Code != v1::ERROR_CODE_INVALID_SUBMISSION &&
      Code != v1::ERROR_CODE_BASE_BUILD_FAILED)
    return createError(Code, Message);
  spdlog::warn("cannot build {}: {}", Name.str(), Message);
  FailedNames.insert(Name.str());
  return Error::success();
}

} // namespace regbench::toolchain
