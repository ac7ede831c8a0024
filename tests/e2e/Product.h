// Uses the regbench program as a user does.

#ifndef REGBENCH_TESTS_E2E_PRODUCT_H
#define REGBENCH_TESTS_E2E_PRODUCT_H

#include "regbench/v1/report.pb.h"
#include "support/Git.h"
#include "tests/testing/LlvmClone.h"

namespace regbench::test {

using Arguments = std::vector<std::string>;

/// A clone of the LLVM release, and a state folder, that all tests share.
const LlvmClone &llvmClone();
Path stateFolder();

/// Makes a branch of main whose PHI elimination starts with \p Code.
void branchWithPhiCode(const std::string &Branch, const std::string &Code);

/// The program with \p Args.
Command regbench(const Arguments &Args);

/// `regbench run` on the clone and the state folder, for ARM.
Command runOn(const std::string &Head, const Arguments &More);

/// The report of a command that has to succeed, to which it adds --format json.
v1::Report reportOf(Command What);

/// "target: pass" for each pass that is slower or faster.
std::vector<std::string> flaggedPasses(const v1::Report &Report);

/// The command lines of the processes that use the state folder.
std::vector<std::string> processesOfState();

} // namespace regbench::test

#endif
