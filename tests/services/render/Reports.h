// Made-up reports, for the tests of each format.

#ifndef REGBENCH_TESTS_SERVICES_RENDER_REPORTS_H
#define REGBENCH_TESTS_SERVICES_RENDER_REPORTS_H

#include "regbench/v1/report.pb.h"

namespace regbench::test {

/// A branch that changes nothing.
v1::Report quietReport();

/// Something of every kind: one failure, 12 files with changed code,
/// \p LiveInCases more that differ in live-ins, a slower and a faster target.
v1::Report busyReport(int LiveInCases);

/// Adds \p Count more failures, flagged passes, curves and changes in quality.
void flood(v1::Report &Report, int Count);

/// Sets every string in \p Message, however deep, to \p Text.
void setAllStrings(google::protobuf::Message &Message, const std::string &Text);

} // namespace regbench::test

#endif
