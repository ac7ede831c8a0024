#include "workers/agent/Measurement.h"

#include "support/Bytes.h"

using namespace llvm;

namespace regbench {

Measurement measurementOf(const Execution &Run, RowNumbers &Numbers) {
  const Outcome &Result = Run.Result;
  std::vector<std::string> Parts = {std::to_string(Result.Status),
                                    digestOf(Result.Stdout), Result.Stderr};
  for (const OutputFile &File : Result.Files)
    Parts.insert(Parts.end(), {File.Name, digestOf(File.Content)});
  Measurement Measured{
      {}, Run.PeakBytes, Run.CpuTime, digestOfParts(Parts), Run.Entered};
  for (const auto &[Name, Cost] : Run.Rows)
    Measured.Rows.emplace_back(Numbers[Name], Cost);
  return Measured;
}

uint32_t RowNumbers::operator[](StringRef Name) {
  const auto [Entry, IsNew] = Numbers.try_emplace(Name, Names.size());
  if (IsNew)
    Names.Add(Name.str());
  return Entry->second;
}

} // namespace regbench
