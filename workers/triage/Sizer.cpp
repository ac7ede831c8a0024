#include "workers/triage/Sizer.h"

#include "support/Doorbell.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <spdlog/spdlog.h>

using namespace llvm;

namespace regbench::triage {
namespace {

/// The helper limits its own CPU time, far below this.
constexpr std::chrono::minutes MaxWait(10);

class Helper {
public:
  /// The reply, which is empty if the request is the end of the helper.
  Expected<std::string> ask(StringRef Request);

private:
  Error start();

  Descriptor File, Socket;
  std::optional<Process> Child;
};

Error Helper::start() {
  ASSIGN_OR_RETURN(File, memoryFile());
  ASSIGN_OR_RETURN(auto Ends, socketPair());
  Socket = std::move(Ends.first);
  const Path Program = installRoot() / "lib/regbench/code-sizer";
  ASSIGN_OR_RETURN(
      Process Started,
      Process::start(
          {.Args = {Program}, .View = SandboxView{{Program.parent_path()}}},
          {-1, -1, -1, File.get(), Ends.second.get()}));
  Child.emplace(std::move(Started));
  return Error::success();
}

Expected<std::string> Helper::ask(StringRef Request) {
  // The first helper may have been killed for a reason of somebody else's.
  for (int Attempt = 0; Attempt < 2; ++Attempt) {
    if (!Child)
      RETURN_IF_ERROR(start());
    RETURN_IF_ERROR(rewrite(File, Request));
    if (ring(Socket, MaxWait, {}) == HelperReply::Answered)
      return readAll(File);
    const std::optional<ExitStatus> Ended =
        Child->wait(std::chrono::seconds(1));
    Child.reset();
    if (Ended && !isSentFromOutside(Ended->Signal))
      break;
  }
  return "";
}

} // namespace

Sizes assembleApart(StringRef Triple, StringRef Features,
                    ArrayRef<unsigned> LastLines, StringRef Source) {
  thread_local Helper Own;
  std::string Reply;
  if (Error E = Own.ask(formatv("{0}\n{1}\n{2:$[ ]}\n{3}", Triple, Features,
                                make_range(LastLines.begin(), LastLines.end()),
                                Source)
                            .str())
                    .moveInto(Reply))
    spdlog::warn("code bytes are not measured: {}", toString(std::move(E)));
  Sizes Out(LastLines.size());
  for (auto [Size, Line] : zip(Out, to_vector(split(Reply, '\n'))))
    if (uint64_t Bytes; to_integer(Line, Bytes))
      Size = Bytes;
  return Out;
}

} // namespace regbench::triage
