// Numbers, names and users' text, as every report writes them.

#ifndef REGBENCH_SERVICES_RENDER_WORDS_H
#define REGBENCH_SERVICES_RENDER_WORDS_H

#include "regbench/v1/report.pb.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace regbench::cli {

/// "12,345".
std::string grouped(uint64_t Number);

/// "1 file", "2 files" or "2 passes".
std::string counted(uint64_t Number, llvm::StringRef Noun);

/// "0.012%" or "25%": enough digits for a small value not to look like none.
std::string percent(double Value);

/// As percent, with a sign unless the value is 0.
std::string signedPercent(double Value);

/// "15.6 G".
std::string scaled(double Value);

/// "8 s", "3 min" or "1 h 05 min".
std::string duration(double Seconds);

llvm::StringRef verdictName(v1::Verdict Verdict);
llvm::StringRef counterName(v1::Counter Counter);

/// "my-branch (0123456789) against main (abcdef0123)".
std::string describeSides(const v1::Submission &Submission);

/// "7" for "runs/7".
llvm::StringRef runNumber(llvm::StringRef RunName);

/// A file or a case without the folder that all of LLVM's tests are in.
llvm::StringRef shortPath(llvm::StringRef File);

/// \p Text as one line of UTF-8 that cannot drive a terminal. What cannot be
/// printed is spelt out, as in \x1b. Tabs stay if \p KeepTabs.
std::string printable(llvm::StringRef Text, bool KeepTabs = false);

/// As printable, keeping lines and tabs.
std::string printableLines(llvm::StringRef Text);

} // namespace regbench::cli

#endif
