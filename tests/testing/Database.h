// Real PostgreSQL databases for tests.

#ifndef REGBENCH_TESTS_TESTING_DATABASE_H
#define REGBENCH_TESTS_TESTING_DATABASE_H

#include <string>

namespace regbench::test {

/// The connection string of a new, empty database. One server, started by the
/// first call, serves the whole test program, so call it on the main thread.
std::string freshDatabase();

/// What psql prints for \p Statement, with no headings or final newline.
std::string runSql(const std::string &Database, const std::string &Statement);

} // namespace regbench::test

#endif
