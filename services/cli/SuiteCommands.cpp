// The commands for the user's own suites.

#include "services/cli/Commands.h"
#include "services/cli/Console.h"
#include "services/cli/Session.h"
#include "services/cli/submission/SuiteLibrary.h"
#include "services/render/Terminal.h"
#include "support/Arguments.h"
#include "support/Error.h"

using namespace llvm;

namespace regbench::cli {

Error addSuiteToLibrary(const std::string &Name, const std::string &Source,
                        const ImportOptions &Options,
                        const std::string &State) {
  ASSIGN_OR_RETURN(const std::string Summary,
                   importSuite(Name, Source, Options, State));
  if (!Summary.empty())
    tell(Summary);
  tell("imported; measure it with `regbench run --suite " + Name +
       (State.empty() ? "" : " --state " + shellQuote(State)) + "`");
  return Error::success();
}

Error publishSuite(const Place &Where, const std::string &Name) {
  Draft Packed;
  RETURN_IF_ERROR(setSuites(Name, Packed, Where.State));
  return withSession({.Where = Where}, [&](Session &Open) {
    return Open.client().registerSuite(Packed);
  });
}

Error showSuites(const std::string &State) {
  std::vector<Row> Rows;
  for (const KnownSuite &Suite : knownSuites(State))
    Rows.push_back({{Suite.Name, Suite.Description}});
  TerminalWriter Out(outputHasColor());
  Out.table({{"suite"}, {"content"}}, Rows);
  return writeOutput(Out.text());
}

} // namespace regbench::cli
