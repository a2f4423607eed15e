#include "jobs/left_out.h"

#include <algorithm>

namespace spent::jobs {

bool LeftOut::may_be_in(Span window) const {
  const auto first = job.start ? job.start : smaller(job.submit, job.end);
  if (first && *first >= window.end) return false;
  // The others may have gone on for any time after their last record.
  const auto last = larger(job.submit, job.end);
  return reason != Omission::never_started || !last || *last >= window.start;
}

void LeftOutCounts::add(const LeftOut& row, Span window) {
  const Job& job = row.job;
  (*this)[row.reason] += row.jobs;
  if (row.reason != Omission::running) return;
  knows_running_ = knows_running_ && job.cores && job.scheduler == Scheduler::slurm;
  Instant seconds = job.wall_seconds;
  if (job.start) {
    const Instant start = *job.start;
    seconds = std::max<Instant>(std::min(start + seconds, window.end) - std::max(start, window.start), 0);
  }
  running_core_seconds_ += static_cast<double>(seconds) * job.cores.value_or(0);
}

}  // namespace spent::jobs
