// Measures a batch of cases, and puts their costs in one table.

#include "support/Error.h"
#include "workers/agent/CaseMeasurer.h"
#include "workers/agent/Tasks.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {

static void addSamples(v1::CaseResult &Result, ArrayRef<uint32_t> Layouts,
                       ArrayRef<CaseMeasurer::Pair> Pairs, size_t BatchRows) {
  // The case has every row that any of its runs has.
  std::vector<int> Positions(BatchRows, -1);
  for (const CaseMeasurer::Pair &Each : Pairs)
    for (const v1::Side Side : BothSides)
      for (const uint32_t Row : make_first_range(Each[Side].Rows))
        if (Positions[Row] < 0) {
          Positions[Row] = Result.rows_size();
          Result.add_rows(Row);
        }
  const auto Fill = [&](auto &Column, const Measurement &From) {
    Column.Resize(Result.rows_size(), 0);
    for (const auto &[Row, Cost] : From.Rows)
      Column[Positions[Row]] = Cost;
  };
  for (const auto [Layout, Each] : zip(Layouts, Pairs)) {
    v1::Sample &Sample = *Result.add_samples();
    Sample.set_layout(Layout);
    Sample.set_base_peak_bytes(Each.Base.PeakBytes);
    Sample.set_head_peak_bytes(Each.Head.PeakBytes);
    Fill(*Sample.mutable_base(), Each.Base);
    Fill(*Sample.mutable_head(), Each.Head);
    Result.set_base_reused(Result.base_reused() || Each.Base.Reused);
    Result.set_head_reused(Result.head_reused() || Each.Head.Reused);
  }
}

Expected<v1::ResultBatch> measure(Bench &Place, const v1::Task &Task,
                                  const std::stop_token &Stop) {
  v1::ResultBatch Batch;
  BatchRecords Records{RowNumbers(*Batch.mutable_row_names())};
  const auto Layouts = to_vector(Task.measure().layouts());
  for (const auto [Index, Case] :
       zip(Task.measure().case_indexes(), Task.cases())) {
    v1::CaseResult &Result = *Batch.add_results();
    Result.set_case_index(Index);
    ASSIGN_OR_RETURN(
        const auto Pairs,
        CaseMeasurer(Place, Case, Result, Records, Stop).measure(Layouts));
    addSamples(Result, Layouts, Pairs, Batch.row_names_size());
  }
  Records.Statistics.addToResults();
  for (const v1::Side Side : BothSides)
    if (const auto &Store = Place.session().Stores[Side])
      RETURN_IF_ERROR(Store->add(Records.New[Side], Records.Numbers));
  if (const auto &Store = Place.session().CheckStore)
    RETURN_IF_ERROR(Store->add(Records.NewChecks, Records.Numbers));
  return Batch;
}

} // namespace regbench
