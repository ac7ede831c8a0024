#include "services/coordinator/store/Schema.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;

namespace regbench {
namespace {

constexpr StringLiteral Preamble =
#include "services/coordinator/store/Migrate.sql.inc"
    ;

// In order. A released migration is never edited.
constexpr StringLiteral Migrations[] = {
#include "services/coordinator/store/migrations/001_runs.sql.inc"
    ,
#include "services/coordinator/store/migrations/002_service.sql.inc"
    ,
#include "services/coordinator/store/migrations/003_views.sql.inc"
    ,
#include "services/coordinator/store/migrations/004_failures.sql.inc"
    ,
#include "services/coordinator/store/migrations/005_site.sql.inc"
    ,
#include "services/coordinator/store/migrations/006_builds.sql.inc"
    ,
#include "services/coordinator/store/migrations/007_questions.sql.inc"

};

constexpr sql::File SchemaSql = {
#include "services/coordinator/store/Schema.sql.inc"
};

} // namespace

Error migrate(Transaction &Tx) {
  RETURN_IF_ERROR(Tx.runScript(Preamble));
  ASSIGN_OR_RETURN(const int64_t Version,
                   sql::selectValue(Tx, SchemaSql["schema_version"], {},
                                    sql::readColumn<int64_t>("version")));
  if (Version > std::ssize(Migrations))
    return inputError("the database has schema version " + Twine(Version) +
                      ", from a newer regbench; upgrade this one");
  for (int64_t I = Version; I < std::ssize(Migrations); ++I) {
    RETURN_IF_ERROR(Tx.runScript(Migrations[I]));
    RETURN_IF_ERROR(sql::execute(Tx, SchemaSql["record_migration"], {I + 1}));
  }
  return Error::success();
}

} // namespace regbench
