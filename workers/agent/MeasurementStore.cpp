#include "workers/agent/MeasurementStore.h"

#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regbench {

/// Cases are asked for in about the order in which they were stored.
constexpr size_t KeptBatches = 32;

using cache::v1::StoredBatch;

/// Null if the file is gone or damaged.
static std::shared_ptr<const StoredBatch> readBatch(const ContentStore &Store,
                                                    StringRef Digest) {
  const std::optional<std::string> Frame = Store.readBlob(Digest);
  auto Batch = std::make_shared<StoredBatch>();
  if (!Frame || errorToBool(unpack(*Frame, *Batch)))
    return nullptr;
  return Batch;
}

Expected<std::unique_ptr<MeasurementStore>>
MeasurementStore::open(const Path &Root, StringRef Name) {
  auto Store = std::make_unique<MeasurementStore>(Root / Name.str());
  for (const std::string &Digest : Store->Batches.listBlobs())
    if (const auto Batch = readBatch(Store->Batches, Digest))
      Store->index(Digest, *Batch);
  return Store;
}

void MeasurementStore::index(StringRef File, const StoredBatch &Batch) {
  const std::lock_guard Lock(Mutex);
  const StringRef Kept = Files.insert(File).first->getKey();
  for (const auto &[Position, Entry] : enumerate(Batch.measurements()))
    Places[Entry.key()] = {Kept, int(Position)};
}

std::shared_ptr<const StoredBatch>
MeasurementStore::batchIn(StringRef File) const {
  for (const auto &[Name, Batch] : reverse(Recent))
    if (Name == File)
      return Batch;
  if (Recent.size() == KeptBatches)
    Recent.erase(Recent.begin());
  return Recent.emplace_back(File, readBatch(Batches, File)).second;
}

std::optional<Measurement> MeasurementStore::find(StringRef Key,
                                                  RowNumbers &Numbers) const {
  std::unique_lock Lock(Mutex);
  const auto [File, Position] = Places.lookup(Key);
  const auto Batch = File.empty() ? nullptr : batchIn(File);
  Lock.unlock();
  if (!Batch)
    return std::nullopt;
  const cache::v1::StoredMeasurement *Entry = &Batch->measurements(Position);
  Measurement Found{.PeakBytes = Entry->peak_bytes(),
                    .CpuTime = std::chrono::microseconds(Entry->cpu_micros()),
                    .OutcomeDigest = Entry->outcome_digest(),
                    .Entered = Entry->entered(),
                    .FailsOnBase = Entry->fails_on_base(),
                    .Reused = true};
  for (const auto [Row, Cost] : zip(Entry->rows(), Entry->costs()))
    Found.Rows.emplace_back(Numbers[Batch->row_names(Row)], Cost);
  if (Entry->has_quality())
    Found.Quality = Entry->quality();
  return Found;
}

Error MeasurementStore::add(const Entries &New, const RowNumbers &Numbers) {
  if (New.empty())
    return Error::success();
  StoredBatch Batch;
  *Batch.mutable_row_names() = Numbers.names();
  for (const auto &[Key, Measured] : New) {
    cache::v1::StoredMeasurement &Entry = *Batch.add_measurements();
    Entry.set_key(Key);
    Entry.set_outcome_digest(Measured.OutcomeDigest);
    Entry.set_fails_on_base(Measured.FailsOnBase);
    Entry.set_entered(Measured.Entered);
    Entry.set_peak_bytes(Measured.PeakBytes);
    Entry.set_cpu_micros(Measured.CpuTime.count());
    for (const auto &[Row, Cost] : Measured.Rows) {
      Entry.add_rows(Row);
      Entry.add_costs(Cost);
    }
    if (Measured.Quality)
      *Entry.mutable_quality() = *Measured.Quality;
  }
  ASSIGN_OR_RETURN(const std::string File, Batches.addBlob(pack(Batch)));
  index(File, Batch);
  return Error::success();
}

} // namespace regbench
