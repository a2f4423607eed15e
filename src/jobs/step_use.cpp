#include "jobs/step_use.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <utility>
#include <vector>

namespace spent::jobs {
namespace {

/// Steps that take less of a run's time than this can go unmeasured.
constexpr double kNegligibleShare = 0.05;
/// What a script and srun take beside the program.
constexpr double kLauncherBytes = 64 << 20;

bool is_launched(const Step& step) { return step.kind == Step::Kind::launched; }

/// The least that the step used at once. With no count of tasks, that is its largest one.
double least_memory(const Step& step) {
  return static_cast<double>(larger(step.mem_bytes, step.task_mem_bytes).value_or(0));
}

/// Whether steps that pass the test did a real part of the run's work. A script that only waits for srun does
/// not.
template <class Test>
bool any_that_matter(const Job& job, std::span<const Step> steps, Test test) {
  double launched = 0;
  double passing = 0;
  bool script_passes = false;
  for (const Step& step : steps) {
    const double seconds = step.wall_seconds.value_or(job.wall_seconds);
    if (is_launched(step)) launched += seconds;
    if (is_launched(step) && test(step)) passing += seconds;
    if (step.kind == Step::Kind::script && test(step)) script_passes = true;
  }
  if (script_passes) passing += std::max(0.0, job.wall_seconds - launched);
  constexpr double kRoundingSeconds = 2;
  return passing > std::max(kRoundingSeconds, kNegligibleShare * job.wall_seconds);
}

/// The largest sum of the peaks of steps that ran at the same time.
double side_by_side_memory(const Job& job, std::span<const Step> steps) {
  double throughout = 0;
  double sum = 0;
  double largest = 0;
  double seconds = 0;
  std::size_t launched = 0;
  std::vector<std::pair<std::uint64_t, double>> changes;
  for (const Step& step : steps) {
    const double bytes = least_memory(step);
    if (!is_launched(step)) {
      throughout += bytes;
      continue;
    }
    ++launched;
    sum += bytes;
    largest = std::max(largest, bytes);
    seconds += std::max(step.wall_seconds.value_or(0), 1U) - 1;
    // Times are rounded, so a step may seem to start a second before the last one ended.
    if (!step.start || step.wall_seconds.value_or(0) <= 1) continue;
    changes.emplace_back(std::uint64_t{*step.start} + 1, bytes);
    changes.emplace_back(std::uint64_t{*step.start} + *step.wall_seconds, -bytes);
  }
  if (changes.empty()) return throughout + (launched > 1 && seconds > job.wall_seconds ? sum : largest);
  std::ranges::sort(changes);
  double now = 0;
  for (const auto& [time, change] : changes) largest = std::max(largest, now += change);
  return throughout + largest;
}

/// Ranks that mpirun starts on other nodes through ssh are in no step. A first node that is busy while the
/// others show nothing at all looks just like that.
bool only_first_node_was_seen(const Job& job, std::span<const Step> steps) {
  const auto shows_other_nodes = [](const Step& step) {
    return step.kind == Step::Kind::external ? step.cpu_seconds.value_or(0) >= 1
                                             : is_launched(step) || step.nodes.value_or(1) > 1;
  };
  if (job.nodes.value_or(1) <= 1 || std::ranges::any_of(steps, shows_other_nodes)) return false;
  const double held = job.core_seconds().value_or(0);
  const double first_node = held / *job.nodes;
  const double used = job.cpu_seconds.value_or(0);
  return used >= first_node / 2 && used <= first_node * 1.1 && held > 0;
}

void take_cpu(Job& job, std::span<const Step> steps) {
  double sum = 0;
  for (const Step& step : steps) sum += step.cpu_seconds.value_or(0);
  // The job's own figure is the sum of its steps' TotalCPU, and less finely rounded than they are.
  const double stated = job.cpu_seconds.value_or(0);
  const double rounding = 1 + stated / 100;
  if (sum > (stated > 0 ? stated + rounding : 0)) job.cpu_seconds = sum;
  if (!job.cpu_seconds) return;
  const bool lacks_a_step = stated <= sum + rounding && any_that_matter(job, steps, [](const Step& step) {
                              return step.cpu_seconds == 0.0;
                            });
  const bool lost_a_node = job.outcome == Outcome::node_failure && job.nodes.value_or(1) > 1;
  job.cpu_is_lower_bound = job.cpu_is_lower_bound || lacks_a_step || lost_a_node;
}

void take_memory(Job& job, std::span<const Step> steps) {
  double largest = 0;
  for (const Step& step : steps) largest = std::max(largest, least_memory(step));
  if (largest == 0) return;
  const auto may_hide_more = [&](const Step& step) {
    return !step.mem_bytes && least_memory(step) * step.cores.value_or(job.cores.value_or(2)) > largest;
  };
  job.mem_used_bytes = std::optional(largest);
  job.mem_is_lower_bound =
      std::ranges::any_of(steps, may_hide_more) ||
      any_that_matter(job, steps, [](const Step& step) { return least_memory(step) == 0; }) ||
      side_by_side_memory(job, steps) > largest + std::max(largest / 10, kLauncherBytes);
}

/// Steps may run side by side, so the bound is the higher of the busiest step and all steps' joint work.
void take_gpu(Job& job, std::span<const Step> steps) {
  if (job.gpus.value_or(0) == 0) return;
  std::optional<double> busiest;
  double joint = 0;
  for (const Step& step : steps) {
    if (step.gpu_mem_mebibytes != 0U)
      job.gpu_mem_mebibytes = larger(job.gpu_mem_mebibytes, step.gpu_mem_mebibytes);
    busiest = std::max(busiest, step.gpu_percent.number());
    joint += step.gpu_percent.value_or(0) *
             std::min(1.0, ratio(step.wall_seconds.number(), job.wall_seconds).value_or(1));
  }
  if (!busiest || (job.gpu_busy && !job.gpu_is_peak)) return;
  job.gpu_busy = std::optional(
      std::round(std::min(1.0, std::max(*busiest, joint) / 100 / *job.gpus) * Job::kGpuAlwaysBusy));
  job.gpu_is_peak = true;
}

}  // namespace

bool has_failed(const Step& step, const Job& job) {
  if (step.failed()) return true;
  // When a script ends, Slurm kills the steps that it left running.
  const bool ended_early =
      step.start && step.wall_seconds && job.end && Instant{*step.start} + *step.wall_seconds + 2 < *job.end;
  return step.signal == SIGKILL && (job.outcome == Outcome::failed || ended_early);
}

void take_use_from(Job& job, std::span<const Step> steps) {
  if (steps.empty()) return;
  take_cpu(job, steps);
  take_memory(job, steps);
  take_gpu(job, steps);
  if (only_first_node_was_seen(job, steps)) {
    job.cpu_is_lower_bound = true;
    job.mem_is_lower_bound = bool(job.mem_used_bytes);
  }
  job.many_tasks = std::ranges::any_of(
      steps, [](const Step& step) { return is_launched(step) && step.tasks.value_or(1) > 1; });
  const auto failed = std::ranges::count_if(
      steps, [&](const Step& step) { return is_launched(step) && has_failed(step, job); });
  job.failed_steps = larger<std::uint16_t>(
      job.failed_steps, static_cast<std::uint16_t>(std::min<std::ptrdiff_t>(failed, UINT16_MAX - 1)));
}

void take_sampled_use_from(Job& job, std::span<const Step> steps) {
  take_use_from(job, steps);
  job.cpu_seconds = job.cpu_seconds.value_or(0);
  // A step that was sampled has some memory.
  job.cpu_is_lower_bound =
      only_first_node_was_seen(job, steps) || any_that_matter(job, steps, [](const Step& step) {
        return step.cpu_seconds.value_or(0) == 0 && least_memory(step) == 0;
      });
}

}  // namespace spent::jobs
