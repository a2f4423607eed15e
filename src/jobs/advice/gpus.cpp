#include <algorithm>
#include <cmath>

#include "jobs/advice/reasons.h"
#include "jobs/advice/sizing.h"

namespace spent::jobs {

void size_gpus(Draft& draft) {
  Advice& advice = draft.advice;
  ResourceAdvice& gpus = advice.gpus;
  if (gpus.requested.value_or(0) == 0) return;
  std::size_t measured = 0;
  bool has_gap = false;
  for (const Evidence& run : draft.runs) {
    const std::optional<double> busy = run.job->gpu_efficiency();
    has_gap = has_gap || (!busy && run.is_whole() && run.job->wall_seconds >= kBriefSeconds);
    if (!busy) continue;
    if (run.is_whole() || run.job->outcome == Outcome::timeout) ++measured;
    gpus.peak = std::max(gpus.peak.value_or(0), *busy * run.job->gpus.value_or(0));
    advice.gpu_use_is_peak = advice.gpu_use_is_peak || run.job->gpu_is_peak;
  }
  if (has_gap || measured < kFewestRuns) {
    gpus.reason = reason::kNoGpuUse;
  } else if (gpus.peak == 0.0) {
    gpus.advised = 0;
    gpus.reason = reason::kGpusUnused;
  } else if (const double enough = std::max(round_up(*gpus.peak, 1), std::round(with_margin(*gpus.peak)));
             enough > *gpus.requested / 2) {
    gpus.advised = gpus.requested;
  } else if (const Job& latest = *advice.latest;
             draft.nodes() > 1 || latest.many_tasks || advice.request.memory_by == Request::MemoryBy::gpu ||
             advice.request.cores.value_or(*latest.cores) < *latest.cores) {
    gpus.reason = reason::kGpusTied;
  } else {
    gpus.advised = enough;
  }
}

}  // namespace spent::jobs
