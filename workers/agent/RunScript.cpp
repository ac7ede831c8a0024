#include "workers/agent/RunScript.h"

#include "support/Arguments.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regbench {

static constexpr const char *Template = R"sh(#!/bin/sh
# Set LLC to try another compiler. With --count [--pass NAME], regbench prints
# the instructions of each pass instead of the output.
[ -n "$LLC" ] || LLC={0}
if ! [ -x "$(command -v "$LLC")" ]; then
  echo "$0: cannot run $LLC; set LLC to the path of an llc" >&2
  exit 127
fi
LLC=$(command -v "$LLC")
case $LLC in /*) ;; *) LLC=$PWD/$LLC ;; esac
cd "$(dirname "$0")" || exit
if [ "$1" = --count ]; then
  shift
  exec regbench count "$@" --stdin {1} -- {2}
fi
exec {3}{2} <{1}
)sh";

std::string createRunScript(const Path &Llc, const StagedCase &Command) {
  const bool HasEnvironment = !Command.Environment.empty();
  const std::string Invocation =
      (HasEnvironment ? shellQuote(Command.Environment) + " " : "") +
      "\"$LLC\" " + shellQuote(Command.Args);
  const std::string Stdin =
      Command.StdinFile.empty() ? "/dev/null" : Command.StdinFile;
  return formatv(Template, shellQuote(Llc.string()), shellQuote(Stdin),
                 Invocation, HasEnvironment ? "env " : "");
}

} // namespace regbench
