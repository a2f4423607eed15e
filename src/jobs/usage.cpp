#include "jobs/usage.h"

#include <algorithm>

namespace spent::jobs {

// Flattened, since an optional that is passed to a function goes through memory.
[[gnu::flatten]] Usage Usage::of(const Job& job, const Tariff& tariff) {
  const std::optional<double> held = job.core_seconds();
  Usage usage{.jobs = 1,
              .wall_seconds = static_cast<double>(job.wall_seconds),
              .cpu_seconds = job.cpu_seconds.number(),
              .core_seconds = held,
              .idle_core_seconds = job.idle_core_seconds(),
              .wasted_core_seconds = job.wasted_core_seconds(),
              .cpu = Efficiency::of(job.measured_cpu_seconds(), held),
              .memory = Efficiency::of(job.measured_mem_bytes(), job.mem_requested_bytes.number()),
              .gpu_seconds = job.gpu_seconds()};
  if (job.outcome != Outcome::unknown && held)
    usage.lost_core_seconds = std::optional(is_lost(job.outcome) ? *held : 0);
  if (job.outcome != Outcome::running)
    usage.walltime = Efficiency::of(job.wall_seconds, job.wall_requested_seconds.number());
  if (job.gpus.value_or(0) > 0) {
    usage.idle_gpu_seconds = job.idle_gpu_seconds();
    usage.wasted_gpu_seconds = job.wasted_gpu_seconds();
    if (job.gpu_busy)
      usage.gpu = Efficiency::of(*job.gpu_seconds() * *job.gpu_efficiency(), job.gpu_seconds());
    if (job.gpu_is_peak) usage.peak_gpu_seconds = usage.gpu.held;
  }
  if (job.billing) {
    usage.billing_seconds = job.billing_seconds();
    usage.wasted_billing_seconds = tariff.wasted_billing_seconds(job);
  }
  if (tariff.has_rates()) {
    usage.cost = tariff.cost(job);
    usage.wasted_cost = tariff.wasted_cost(job);
  }
  if (const auto energy = job.energy_joules || tariff.has_watts() ? tariff.energy_kwh(job) : std::nullopt) {
    usage.energy_kwh = energy;
    usage.estimated_kwh = job.energy_joules ? 0 : *energy;
    usage.metered_core_seconds = held.value_or(0);
  }
  return usage;
}

void Usage::add(const Usage& other, double share) {
  const auto add_sums = [&](auto... members) { ((this->*members).add(other.*members, share), ...); };
  const auto add_numbers = [&](auto... members) { ((this->*members += other.*members * share), ...); };
  jobs += other.jobs;
  add_sums(&Usage::cpu_seconds, &Usage::core_seconds, &Usage::idle_core_seconds, &Usage::lost_core_seconds,
           &Usage::wasted_core_seconds, &Usage::cpu, &Usage::memory, &Usage::walltime, &Usage::gpu_seconds,
           &Usage::idle_gpu_seconds, &Usage::wasted_gpu_seconds, &Usage::gpu, &Usage::billing_seconds,
           &Usage::wasted_billing_seconds, &Usage::cost, &Usage::wasted_cost, &Usage::energy_kwh);
  add_numbers(&Usage::wall_seconds, &Usage::peak_gpu_seconds, &Usage::estimated_kwh,
              &Usage::metered_core_seconds);
}

Usage total_usage(const Selection& selection) {
  Usage total;
  for (const Usage& usage : usage_by_outcome(selection)) total.add(usage);
  return total;
}

UsageByOutcome usage_by_outcome(const Selection& selection) {
  const auto sum = [&](Selection::Part part) {
    UsageByOutcome usages;
    for (const Job* job : part) usages[static_cast<std::size_t>(job->outcome)].add(selection, *job);
    return usages;
  };
  UsageByOutcome all;
  for (const UsageByOutcome& part : selection.sum_parts(sum)) {
    for (std::size_t outcome = 0; outcome < all.size(); ++outcome) all[outcome].add(part[outcome]);
  }
  return all;
}

std::vector<double> cores_in_use(const Selection& selection, std::size_t slices) {
  if (!selection.period()) return {};
  const Span period = *selection.period();
  const Instant count = std::min(static_cast<Instant>(slices), period.seconds());
  const auto edge = [&](Instant slice) { return period.start + period.seconds() * slice / count; };
  const auto sum = [&](Selection::Part jobs) {
    std::vector<double> cores(static_cast<std::size_t>(count));
    for (const Job* job : jobs) {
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
  };
  std::vector<double> all(static_cast<std::size_t>(count));
  for (const std::vector<double>& part : selection.sum_parts(sum))
    std::ranges::transform(all, part, all.begin(), std::plus());
  return all;
}

}  // namespace spent::jobs
