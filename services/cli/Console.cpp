#include "services/cli/Console.h"

#include "services/render/Words.h"
#include "support/Error.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace regbench::cli {

static Error writeToFile(StringRef Text, const std::string &File) {
  namespace fs = std::filesystem;
  std::error_code Code;
  const fs::file_status Status = fs::status(File, Code);
  if (!fs::is_regular_file(Status) || File.starts_with("/dev/")) {
    ASSIGN_OR_RETURN(const Descriptor Opened,
                     openFile(File, O_WRONLY | O_CREAT | O_TRUNC));
    return writeAll(Opened.get(), Text, File);
  }
  // The old content is replaced only once the new one is whole.
  RETURN_IF_ERROR(openFile(File, O_WRONLY).takeError());
  const Path Target = fs::canonical(File, Code);
  RETURN_IF_ERROR(writeFileAtomically(Target, Text));
  fs::permissions(Target, Status.permissions(), Code);
  return Error::success();
}

Error writeOutput(StringRef Text, const std::string &File) {
  if (Error E = File.empty() ? writeAll(STDOUT_FILENO, Text, "")
                             : writeToFile(Text, File))
    return failure("cannot write to " +
                   (File.empty() ? "standard output" : File) + ": " +
                   errorToErrorCode(std::move(E)).message() +
                   "; send the output somewhere else");
  return Error::success();
}

Error checkOutputFile(const std::string &File) {
  const Path Directory = Path(File).parent_path();
  if (sys::fs::is_directory(File) ||
      (!Directory.empty() && !sys::fs::is_directory(Directory.string())))
    return inputError("cannot write " + File +
                      "; give --output a file in a directory that exists");
  return Error::success();
}

bool outputHasColor() {
  return sys::Process::StandardOutHasColors() &&
         sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

void writeDiagnostic(StringRef Text) {
  consumeError(writeAll(STDERR_FILENO, Text, ""));
}

void tell(const Twine &Message) {
  writeDiagnostic(printableLines(("regbench: " + Message).str()));
}

} // namespace regbench::cli
