#include "support/SkipReasons.h"

using namespace llvm;

namespace regbench {

StringRef describeSkipReason(v1::SkipReason Reason) {
  switch (Reason) {
  case v1::SKIP_REASON_UNSPECIFIED:
    return "";
  case v1::SKIP_REASON_NO_LLC_COMMAND:
    return "the test does not run llc";
  case v1::SKIP_REASON_UNSUPPORTED_TEST:
    return "the test does not apply to this build";
  case v1::SKIP_REASON_OTHER_TARGET:
    return "its target is not being measured";
  case v1::SKIP_REASON_INVALID_DIRECTIVE:
    return "a directive cannot be understood";
  case v1::SKIP_REASON_FORBIDDEN_COMMAND:
    return "the RUN line is not allowed";
  case v1::SKIP_REASON_MISSING_INPUT:
    return "an input is missing";
  case v1::SKIP_REASON_PREPARATION_FAILED:
    return "a command that prepares the input fails";
  case v1::SKIP_REASON_OUTSIDE_SAMPLE:
    return "added to the sample for this branch";
  case v1::SKIP_REASON_UNOPTIMIZED_BUILD:
    return "the build directory is not optimized";
  case v1::SKIP_REASON_WORKERS_LOST:
    return "its workers were lost";
  case v1::SKIP_REASON_ADDED_BY_BRANCH:
    return "added by the branch";
  case v1::SKIP_REASON_INPUTS_DIFFER:
    return "each side needs its own version of the input";
  case v1::SKIP_REASON_FAILS_ON_ONE_SIDE:
    return "fails on one side";
  case v1::SKIP_REASON_FAILS_ON_BOTH_SIDES:
    return "fails on both sides";
  case v1::SKIP_REASON_FAILS_AS_EXPECTED:
    return "fails as the test expects";
  case v1::SKIP_REASON_MISSING_LAYOUTS:
    return "not measured under every layout";
  case v1::SKIP_REASON_STARTS_THREAD:
    return "the compiler starts a thread";
  case v1::SKIP_REASON_STARTS_PROCESS:
    return "the compiler starts a process";
  case v1::SKIP_REASON_HANDLES_SIGNAL:
    return "the compiler handles a signal";
  case v1::SKIP_REASON_UNWINDS_STACK:
    return "the compiler unwinds its stack";
  case v1::SKIP_REASON_LOADS_CODE:
    return "the compiler loads code or remaps memory";
  case v1::SKIP_REASON_UNSUPPORTED_INSTRUCTION:
    return "the compiler uses an instruction that cannot be translated";
  case v1::SKIP_REASON_PROBE_CAPACITY:
    return "the compiler is too large for the probe";
  case v1::SKIP_REASON_UNKNOWN_TIMER_LAYOUT:
    return "the compiler's pass timers have an unknown layout";
  case v1::SKIP_REASON_COUNTER_UNREADABLE:
    return "the hardware counter cannot be read";
  case v1::SKIP_REASON_COUNTER_MULTIPLEXED:
    return "the hardware counter was multiplexed";
  case v1::SKIP_REASON_SKIPS_EXIT_HANDLERS:
    return "the compiler exits without its exit handlers";
  case v1::SKIP_REASON_LIMIT_EXCEEDED:
    return "the case exceeds a size limit";
  case v1::SKIP_REASON_ONLY_FOR_EXECUTION:
    return "compiled only to be executed";
  case v1::SKIP_REASON_MISSING_TOOL:
    return "a package is not installed";
  case v1::SKIP_REASON_NEWER_BITCODE:
    return "the bitcode is from a newer LLVM";
  case v1::SKIP_REASON_TARGET_NOT_EXECUTABLE:
    return "the target cannot be executed";
  case v1::SKIP_REASON_PROGRAM_NOT_BUILT:
    return "the program does not compile or link";
  case v1::SKIP_REASON_BASE_PROGRAM_FAILS:
    return "the base's program fails or varies";
  case v1::SKIP_REASON_PROGRAM_NOT_COUNTED:
    return "the program's instructions cannot be counted";
  default:
    return "another reason";
  }
}

v1::SkipReason parseSkipReason(StringRef Description) {
  for (int Value = v1::SkipReason_MIN; Value <= v1::SkipReason_MAX; ++Value)
    if (describeSkipReason(v1::SkipReason(Value)) == Description)
      return v1::SkipReason(Value);
  return v1::SKIP_REASON_OTHER;
}

} // namespace regbench
