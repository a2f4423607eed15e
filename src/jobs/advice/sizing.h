#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string_view>

#include "jobs/advice/advice.h"
#include "jobs/advice/evidence.h"

/// The stages of advice, in the order in which they run.
namespace spent::jobs {

/// When so many different jobs all hold the same, it is the queue's doing.
constexpr std::size_t kSeveralJobs = 3;

/// What all the jobs of a queue show of its rules.
struct QueueHabits {
  std::uint32_t common_cores = 0;  ///< The largest number that divides every job's cores.
  /// The fewest cores that a job was given beyond what it asked for, if any was.
  std::uint32_t least_surplus = UINT32_MAX;
  std::uint32_t most_node_cores = 0;
  std::set<Name> names;  ///< Of its jobs, up to kSeveralJobs.
  bool has_jobs_without_gpus = false;
  double longest_limit = 0;
  double most_node_bytes = 0;
};

/// A piece of advice in the making.
struct Draft {
  std::span<const Evidence> runs;  ///< Oldest first.
  const QueueHabits& queue;
  Advice advice;
  /// The amount for the line on memory, if one is needed: for each node, core or whatever the request goes
  /// by.
  std::optional<double> memory_each;
  std::string_view gpu_type;

  const Evidence& latest() const { return runs.back(); }
  std::uint32_t nodes() const { return latest().nodes.value_or(1); }
  bool has_fixed_nodes() const {
    return std::ranges::all_of(runs, [&](const Evidence& run) { return run.nodes == latest().nodes; });
  }
  /// Why the runs do not measure a resource well enough, given each run's own reason. Empty if they do.
  std::string_view gap_in(std::string_view Evidence::*why) const;
};

void size_gpus(Draft& draft);
void size_cores(Draft& draft);
void size_memory(Draft& draft);
void size_walltime(Draft& draft);
void write_directives(Draft& draft);
void write_cautions(const Ledger& ledger, Draft& draft);

/// Whether a run is known to stay within what the job would ask for.
bool fits_cores(const Draft& draft, const Evidence& run);
bool fits_memory(const Draft& draft, const Evidence& run);
bool fits_walltime(const Draft& draft, const Evidence& run);

/// A mean of just one busy core for each task is the mark of serial code. Any other mean may hide bursts.
inline bool may_have_bursts(const Advice& advice) {
  const double busy = *advice.cores.peak / advice.tasks;
  return busy < 0.8 || busy > 1.05;
}

constexpr double with_margin(double peak) { return peak * (1 + kAdviceMargin); }
inline double round_up(double value, double step) {
  return std::max(1.0, std::ceil(value / step - 1e-9)) * step;
}

}  // namespace spent::jobs
