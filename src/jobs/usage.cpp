#include "jobs/usage.h"

#include <algorithm>

namespace spent::jobs {

// Flattened, since an optional that is passed to a function goes through memory.
[[gnu::flatten]] void Usage::add(const Job& job, double share) {
  const std::optional<double> held = job.core_seconds();
  ++jobs;
  wall_seconds += job.wall_seconds * share;
  cpu_seconds.add(job.cpu_seconds.number(), share);
  core_seconds.add(held, share);
  gpu_seconds.add(job.gpu_seconds(), share);
  idle_core_seconds.add(job.idle_core_seconds(), share);
  if (job.outcome != Outcome::unknown) lost_core_seconds.add(held, is_lost(job.outcome) ? share : 0);
  wasted_core_seconds.add(job.wasted_core_seconds(), share);
  cpu.add(job.measured_cpu_seconds(), held, share);
  memory.add(job.measured_mem_bytes(), job.mem_requested_bytes.number(), share);
  walltime.add(job.wall_seconds, job.wall_requested_seconds.number(), share);
}

Usage total_usage(const Selection& selection) {
  Usage usage;
  for (const Job* job : selection.jobs()) usage.add(*job, selection.share_of(*job));
  return usage;
}

std::array<Usage, kOutcomeNames.size()> usage_by_outcome(const Selection& selection) {
  std::array<Usage, kOutcomeNames.size()> usages;
  for (const Job* job : selection.jobs()) {
    usages[static_cast<std::size_t>(job->outcome)].add(*job, selection.share_of(*job));
  }
  return usages;
}

std::vector<double> cores_in_use(const Selection& selection, std::size_t slices) {
  if (!selection.period()) return {};
  const Span period = *selection.period();
  const Instant count = std::min(static_cast<Instant>(slices), period.seconds());
  const auto edge = [&](Instant slice) { return period.start + period.seconds() * slice / count; };
  std::vector<double> cores(static_cast<std::size_t>(count));
  for (const Job* job : selection.jobs()) {
    const auto span = job->span();
    if (!span || !job->cores) continue;
    for (Instant slice = std::max<Instant>(span->start - period.start, 0) * count / period.seconds();
         slice < count && edge(slice) < span->end; ++slice) {
      const Span part{edge(slice), edge(slice + 1)};
      cores[static_cast<std::size_t>(slice)] +=
          *job->core_seconds() * Selection::share_within(*job, part) / static_cast<double>(part.seconds());
    }
  }
  return cores;
}

Waits waits_of(const Selection& selection) {
  std::vector<double> seconds;
  seconds.reserve(selection.jobs().size());
  for (const Job* job : selection.jobs()) {
    if (const auto wait = job->wait_seconds()) seconds.push_back(*wait);
  }
  return Waits::of(seconds);
}

std::optional<double> Rates::cost(std::optional<double> core_seconds,
                                  std::optional<double> gpu_seconds) const {
  std::optional<double> sum;
  if (core_hour && core_seconds) sum = *hours(core_seconds) * *core_hour;
  if (gpu_hour && gpu_seconds) sum = sum.value_or(0) + *hours(gpu_seconds) * *gpu_hour;
  return sum;
}

}  // namespace spent::jobs
