// Sorts the entries of a report.

#ifndef REGBENCH_SERVICES_COORDINATOR_ANALYSIS_ORDERING_H
#define REGBENCH_SERVICES_COORDINATOR_ANALYSIS_ORDERING_H

#include <google/protobuf/repeated_field.h>

#include <algorithm>
#include <tuple>
#include <vector>

namespace regbench::analysis {

/// Lowest key first. Entries with equal keys keep their order.
template <typename Entry, typename KeyFunction>
void sortBy(google::protobuf::RepeatedPtrField<Entry> &Entries,
            KeyFunction Key) {
  using KeyType = std::invoke_result_t<KeyFunction, const Entry &>;
  std::vector<std::tuple<KeyType, size_t, Entry *>> Ranked;
  for (Entry &Each : Entries)
    Ranked.emplace_back(Key(Each), Ranked.size(), &Each);
  std::sort(Ranked.begin(), Ranked.end());
  std::transform(Ranked.begin(), Ranked.end(), Entries.pointer_begin(),
                 [](const auto &Each) { return std::get<2>(Each); });
}

} // namespace regbench::analysis

#endif
