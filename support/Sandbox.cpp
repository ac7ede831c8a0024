#include "support/Sandbox.h"
#include "support/Error.h"
#include "support/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

#include <atomic>
#include <seccomp.h>
#include <unistd.h>

using namespace llvm;

namespace regbench {

static std::atomic<bool> Enabled;
static std::atomic<std::shared_ptr<const std::vector<Path>>> SharedLibraries;

constexpr const char *SystemFolders[] = {
    "/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"};

bool sandboxIsEnabled() { return Enabled; }

void setSandboxLibraries(std::vector<Path> Libraries) {
  SharedLibraries =
      std::make_shared<const std::vector<Path>>(std::move(Libraries));
}

bool isSystemPath(const Path &File) {
  return any_of(SystemFolders, [&](const char *Directory) {
    return isContainedPath(File.lexically_relative(Directory).native());
  });
}

Error enableSandbox() {
  Enabled = true;
  Error Problem =
      commandOutput({.Args = {"true"}, .View = SandboxView{}}).takeError();
  if (!Problem)
    return Problem;
  Enabled = false;
  return inputError("cannot sandbox (" +
                    StringRef(toString(std::move(Problem))).split('\n').first +
                    "); install bubblewrap and allow user namespaces");
}

// The worker reads and writes the folders that a branch can write. A link or a
// FIFO there could lead it to its own files, or block it.
Expected<Descriptor> systemCallFilter() {
  ASSIGN_OR_RETURN(Descriptor File, memoryFile());
  const scmp_filter_ctx Filter = ::seccomp_init(SCMP_ACT_ALLOW);
  const scope_exit Release([&] { ::seccomp_release(Filter); });
  int Status = 0;
  for (const int Call :
       {SCMP_SYS(symlink), SCMP_SYS(symlinkat), SCMP_SYS(mknod),
        SCMP_SYS(mknodat), SCMP_SYS(io_uring_setup), SCMP_SYS(keyctl),
        SCMP_SYS(add_key), SCMP_SYS(request_key), SCMP_SYS(mount),
        SCMP_SYS(unshare)})
    Status |= ::seccomp_rule_add(Filter, SCMP_ACT_ERRNO(EPERM), Call, 0);
  if (Status || ::seccomp_export_bpf(Filter, File.get()))
    return failure("cannot make a system call filter");
  ::lseek(File.get(), 0, SEEK_SET);
  return File;
}

Command confined(const Command &What, int FilterFD) {
  // bubblewrap's own process is visible inside, so it has no environment.
  Command Outer{.InheritEnvironment = false};
  std::vector<std::string> &Args = Outer.Args;
  Args = {"bwrap",         "--unshare-all", "--unshare-user",
          "--cap-drop",    "ALL",           "--die-with-parent",
          "--new-session", "--seccomp",     std::to_string(FilterFD),
          "--dev",         "/dev",          "--proc",
          "/proc",         "--size",        std::to_string(1 << 30),
          "--tmpfs",       "/tmp"};
  for (const char *Folder : SystemFolders)
    append_values(Args, "--ro-bind-try", Folder, Folder);
  if (const auto Libraries = SharedLibraries.load())
    for (const Path &Library : *Libraries)
      append_values(Args, "--ro-bind-try", Library, Library);
  for (const Path &Place : What.View->Readable)
    append_values(Args, "--ro-bind-try", Place, Place);
  for (const Path &Place : What.View->Writable)
    append_values(Args, "--bind", Place, Place);
  append_values(Args, "--remount-ro", "/proc", "--remount-ro", "/dev",
                "--remount-ro", "/", "--chdir",
                What.Folder.empty() ? "/" : What.Folder);

  // The environment comes last, so that LD_PRELOAD reaches only the command.
  append_values(Args, "--", "prlimit", "--core=0", "--nproc=4096",
                "--fsize=" + std::to_string(uint64_t(4) << 30));
  if (const uint64_t Bytes = What.View->MemoryBytes)
    Args.push_back("--data=" + std::to_string(Bytes));
  append_values(Args, "--", "env", "--ignore-environment", "--");
  append_range(Args, What.Environment);
  append_range(Args, What.Args);
  return Outer;
}

SandboxView viewOfProgram(const Path &Program) {
  std::error_code Ignored;
  const Path Real = std::filesystem::canonical(Program, Ignored);
  SandboxView View{{Real, Real.parent_path().parent_path() / "lib"}};
  if (!Program.native().starts_with("/usr/"))
    View.Readable.push_back(Program);
  return View;
}

} // namespace regbench
