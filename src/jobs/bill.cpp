#include "jobs/bill.h"

#include <algorithm>

#include "jobs/usage.h"

namespace spent::jobs {

Bill bill_for(const Selection& selection) {
  Bill bill{.jobs = selection.jobs().size()};
  for (const Job* job : selection.jobs()) {
    const double share = selection.share_of(*job);
    bill.gpu_hours += job->gpu_seconds().value_or(0) * share;
    if (const std::optional<double> held = job->core_seconds(); !held) {
      ++bill.jobs_without_cores;
    } else if (!job->measured_cpu_seconds()) {
      bill.unmeasured += *held * share;
    } else {
      const double used = std::min(*job->cpu_seconds, *held);
      bill.used += used * share;
      bill.idle += (*held - used) * share;
      bill.overrun += (*job->cpu_seconds - used) * share;
    }
  }
  for (double* sum : {&bill.used, &bill.idle, &bill.unmeasured, &bill.overrun, &bill.gpu_hours})
    *sum /= kSecondsPerHour;
  return bill;
}

Bill bill_for_recording(const Selection& selection, double cpu_seconds) {
  Bill bill = bill_for(selection);
  double share = 0;
  for (const Job* job : selection.jobs()) share = std::max(share, selection.share_of(*job));
  const double recorded = cpu_seconds * share / kSecondsPerHour;
  // The recording is a measurement too, where the scheduler made none.
  const double newly_measured = std::clamp(recorded - bill.used, 0.0, bill.unmeasured);
  bill.unrecorded = std::max(0.0, bill.used - recorded);
  bill.used += newly_measured - bill.unrecorded;
  bill.unmeasured -= newly_measured;
  return bill;
}

}  // namespace spent::jobs
