#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "jobs/advice/reasons.h"
#include "jobs/advice/sizing.h"

namespace spent::jobs {
namespace {

/// Helper threads take a program this far over the cores that it means to use.
constexpr double kBusyNoise = 0.05;
/// A smaller cut is not worth changing a script for.
constexpr double kLeastCut = 0.1;

double whole_cores(double busy) { return std::max(1.0, std::ceil(busy - kBusyNoise)); }
/// The margin goes to the nearest core, or a job that keeps one core busy would be told to take two.
double cores_for(double busy) { return std::max(std::round(with_margin(busy)), whole_cores(busy)); }

/// For a log that does not say what was asked for. A whole node comes with its GPUs, in any queue.
bool seems_to_hold_whole_nodes(const Draft& draft, std::uint32_t held) {
  constexpr std::uint32_t kSmallestNode = 16;
  const QueueHabits& queue = draft.queue;
  const std::uint32_t node_cores = held / draft.nodes();
  if (node_cores < std::max(kSmallestNode, queue.most_node_cores)) return false;
  return (queue.names.size() >= kSeveralJobs && queue.common_cores == node_cores) ||
         (draft.latest().job->gpus.value_or(0) > 0 && queue.has_jobs_without_gpus);
}

/// The fewest on which a run ends in time, even if all its work came in bursts on all its cores.
double cores_to_end_in_time(const Advice& advice, const Evidence& run) {
  if (!advice.walltime.requested || !run.is_whole() || !run.busy_cores) return 0;
  const double spare = std::max(0.0, *advice.walltime.requested - run.job->wall_seconds);
  return 1 / (spare / *run.job->cpu_seconds + 1 / *advice.cores.requested);
}

/// What keeps a line from setting the number of cores that the job gets.
std::string_view obstacle_to_cores(const Draft& draft, std::uint32_t held) {
  const Evidence& latest = draft.latest();
  if (latest.request.exclusive) return reason::kExclusive;
  if (latest.request.cores.value_or(held) < held) return reason::kGivenMore;
  if (!latest.request.cores && held == 2 * draft.nodes() && draft.queue.common_cores % 2 == 0)
    return reason::kMaybeThreads;
  if (!latest.request.cores && seems_to_hold_whole_nodes(draft, held)) return reason::kMaybeWhole;
  const Evidence* first = nullptr;
  for (const Evidence& run : draft.runs) {
    // A run that failed may not have got as far as its steps.
    if (!run.busy_cores || (!run.is_whole() && run.tasks <= draft.advice.tasks && run.why_no_layout.empty()))
      continue;
    if (!run.why_no_layout.empty()) return run.why_no_layout;
    if (first == nullptr) first = &run;
    if (run.tasks != first->tasks) return reason::kUnlikeSteps;
  }
  const std::uint32_t tasks = draft.advice.tasks;
  if (tasks >= held) return {};
  if (latest.job->scheduler != Scheduler::slurm) return held % tasks == 0 ? "" : reason::kUneven;
  if (!draft.has_fixed_nodes() || tasks % draft.nodes() != 0 ||
      !std::ranges::all_of(draft.runs, &Evidence::even))
    return reason::kUneven;
  return latest.job->mem_requested_bytes || draft.gap_in(&Evidence::why_no_memory).empty()
             ? ""
             : reason::kMemoryFollows;
}

/// The fewest cores for each task that serve, and what keeps them above what is used.
double fewest_task_cores(Draft& draft, double now) {
  ResourceAdvice& cores = draft.advice.cores;
  const double tasks = draft.advice.tasks;
  double each = cores_for(*cores.peak / tasks);
  const auto at_least = [&](double least, std::string_view why) {
    if (least <= each) return;
    each = least;
    cores.reason = why;
  };
  for (const Evidence& run : draft.runs) {
    at_least(run.task_cores, reason::kFixedThreads);
    if (may_have_bursts(draft.advice))
      at_least(round_up(cores_to_end_in_time(draft.advice, run) / tasks, 1), reason::kTimeLimit);
  }
  at_least(std::ceil(draft.latest().job->gpus.value_or(0) / tasks), reason::kCoreForEachGpu);
  // A job was rounded up to the next multiple of what every job holds.
  if (draft.queue.least_surplus < draft.queue.common_cores) {
    const auto node_tasks = std::max(1U, draft.advice.tasks / draft.nodes());
    const std::uint32_t granule = draft.queue.common_cores;
    const std::uint32_t step = granule / std::gcd(granule, node_tasks);
    at_least(round_up(each, step), reason::kGranule);
  }
  if (now <= 1) cores.reason = reason::kOneCoreEach;
  return each;
}

/// The most tasks of the runs that got to their end, or else of any.
std::uint32_t usual_tasks(const Draft& draft) {
  const auto most = std::ranges::max_element(
      draft.runs, {}, [](const Evidence& run) { return std::pair(run.is_whole(), run.tasks); });
  return std::max(1U, most->tasks);
}

}  // namespace

void size_cores(Draft& draft) {
  ResourceAdvice& cores = draft.advice.cores;
  draft.advice.tasks = usual_tasks(draft);
  cores.reason = cores.requested.value_or(0) > 0 ? draft.gap_in(&Evidence::why_no_cpu) : reason::kNoCores;
  if (!cores.reason.empty()) return;
  const double held = *cores.requested;
  // Only a job that spilt over its cores has shown that it can use more.
  const bool spilt = *cores.peak > with_margin(held);
  if (!spilt && cores_for(*cores.peak) > (1 - kLeastCut) * held) {
    cores.advised = held;
    return;
  }
  cores.reason = obstacle_to_cores(draft, static_cast<std::uint32_t>(held));
  if (!cores.reason.empty()) return;

  const double tasks = draft.advice.tasks;
  if (!spilt) {
    cores.advised = std::min(held, tasks * fewest_task_cores(draft, held / tasks));
  } else if (tasks == 1 && draft.latest().request.syntax != Request::Syntax::procs) {
    // With no margin: the node is known to have only as many cores as were busy.
    cores.advised = whole_cores(*cores.peak);
  } else {
    cores.reason = reason::kSpilt;
  }
}

bool fits_cores(const Draft& draft, const Evidence& run) {
  const ResourceAdvice& cores = draft.advice.cores;
  return !cores.changes() || (run.busy_cores && *run.busy_cores <= *cores.advised * (1 + kBusyNoise));
}

}  // namespace spent::jobs
