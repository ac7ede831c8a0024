// Keeps the plan that was read last, since each page of a run's cases needs it.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_RECENTPLAN_H
#define REGBENCH_SERVICES_COORDINATOR_API_RECENTPLAN_H

#include "services/coordinator/store/Results.h"
#include "support/Error.h"

#include <mutex>

namespace regbench {

/// Any thread may call it.
class RecentPlan {
public:
  llvm::Expected<std::shared_ptr<const v1::Plan>> of(Session &Db, RunId Run) {
    const std::lock_guard Lock(Mutex);
    // A run that is prepared again has another task.
    ASSIGN_OR_RETURN(const auto Task, findPlanTask(Db, Run));
    if (!Kept || !Task || PlanTask != Task) {
      ASSIGN_OR_RETURN(v1::Plan Plan, readPlan(Db, Run));
      Kept = std::make_shared<v1::Plan>(std::move(Plan));
      PlanTask = Task;
    }
    return Kept;
  }

  void forget() {
    const std::lock_guard Lock(Mutex);
    Kept.reset();
  }

private:
  std::mutex Mutex;
  std::optional<TaskId> PlanTask;
  std::shared_ptr<const v1::Plan> Kept;
};

} // namespace regbench

#endif
