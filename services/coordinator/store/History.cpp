#include "services/coordinator/store/History.h"

#include "services/coordinator/store/Sql.h"

using namespace llvm;
using namespace regbench::sql;

namespace regbench {

static constexpr File HistorySql = {
#include "services/coordinator/store/History.sql.inc"
};

/// Reads the columns that a point and a step have in common.
template <typename T> static T decodeChange(Row &Fields) {
  T Change;
  v1::Span &Span = *Change.mutable_span();
  Span.set_run(runName(Fields.get<RunId>("run_id")));
  Span.set_commit(Fields.get<std::string>("commit"));
  Span.set_position(Fields.get<int64_t>("position"));
  Span.set_subject(Fields.get<std::string>("subject"));
  *Span.mutable_commit_time() =
      Fields.get<google::protobuf::Timestamp>("commit_time");
  Span.set_commits(Fields.get<int64_t>("commits"));
  Change.set_change_percent(Fields.get<double>("change_percent"));
  Change.set_margin_percent(Fields.get<double>("margin_percent"));
  Change.set_verdict(Fields.get<v1::Verdict>("verdict"));
  return Change;
}

Error lockHistory(Transaction &Tx) {
  return execute(Tx, HistorySql["lock_history"]);
}

Expected<bool> claimHistory(Transaction &Tx) {
  return hasRow(Tx, HistorySql["claim_history"]);
}

Expected<bool> hasCommit(Session &Db, StringRef Id) {
  return hasRow(Db, HistorySql["find_commit"], {Id});
}

Expected<std::optional<int64_t>> findOldestCommitIndex(Session &Db) {
  return selectOne(Db, HistorySql["find_oldest_commit"], {},
                   readColumn<int64_t>("position"));
}

Error replaceCommits(Transaction &Tx, int64_t FirstIndex,
                     ArrayRef<CommitRecord> Commits) {
  std::vector<Tuple> Tuples;
  for (const CommitRecord &Commit : Commits)
    Tuples.push_back({Commit.Id, Commit.EpochSeconds, Commit.Subject});
  const std::vector<Value> Parameters =
      transposeTuples(FirstIndex, std::move(Tuples));
  RETURN_IF_ERROR(execute(Tx, HistorySql["drop_rewritten_commits"],
                          ArrayRef(Parameters).take_front(2)));
  return execute(Tx, HistorySql["insert_commits"], Parameters);
}

Expected<std::vector<SpanRecord>> advanceSpans(Transaction &Tx) {
  RETURN_IF_ERROR(execute(Tx, HistorySql["settle_spans"]));
  return selectAll(Tx, HistorySql["find_spans_to_measure"], {},
                   [](Row &Fields) {
                     return SpanRecord{Fields.get<int64_t>("base"),
                                       Fields.get<int64_t>("head"),
                                       Fields.getOptional<int64_t>("parent"),
                                       Fields.get<std::string>("base_commit"),
                                       Fields.get<std::string>("head_commit")};
                   });
}

Error insertSpan(Transaction &Tx, const SpanRecord &Span, RunId Run) {
  return execute(
      Tx, HistorySql["insert_span"],
      {Span.BaseIndex, Span.HeadIndex, Span.Parent.value_or(0), Run});
}

Expected<std::vector<Keyed<v1::HistoryPoint>>>
selectHistory(Session &Db, const v1::Series &Series, int64_t AfterKey,
              int Limit) {
  const auto Decode = [](Row &Fields) {
    Keyed Point{0, decodeChange<v1::HistoryPoint>(Fields)};
    Point.Key = Point.Item.span().position();
    Point.Item.set_relative_cost(Fields.get<double>("relative_cost"));
    return Point;
  };
  if (Series.program().empty())
    return selectAll(Db, HistorySql["select_history"],
                     {Series.target(), AfterKey, Limit, Series.pass()}, Decode);
  return selectAll(Db, HistorySql["select_program_history"],
                   {Series.target(), AfterKey, Limit, Series.program(),
                    Series.configuration(), Series.executed()},
                   Decode);
}

Expected<std::vector<v1::Series>> selectSeries(Session &Db) {
  return selectAll(Db, HistorySql["select_series"], {}, [](Row &Fields) {
    v1::Series Series;
    Series.set_target(Fields.get<std::string>("target"));
    Series.set_pass(Fields.get<std::string>("pass"));
    Series.set_program(Fields.get<std::string>("program"));
    Series.set_configuration(Fields.get<std::string>("configuration"));
    Series.set_executed(Fields.get<bool>("executed"));
    return Series;
  });
}

Expected<std::vector<Keyed<v1::Step>>>
selectSteps(Session &Db, int64_t AfterKey, int Limit) {
  return selectAll(
      Db, HistorySql["select_steps"],
      {AfterKey < 0 ? INT64_MAX : AfterKey, Limit}, [](Row &Fields) {
        Keyed Step{Fields.get<int64_t>("key"), decodeChange<v1::Step>(Fields)};
        Step.Item.set_target(Fields.get<std::string>("target"));
        Step.Item.set_pass(Fields.get<std::string>("pass"));
        Step.Item.set_suite(Fields.get<std::string>("suite"));
        return Step;
      });
}

Expected<int64_t> countRecentRegressions(Session &Db) {
  return selectValue(Db, HistorySql["count_recent_regressions"], {},
                     readColumn<int64_t>("count"));
}

} // namespace regbench
