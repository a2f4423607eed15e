#include "jobs/running.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"

namespace spent::jobs {
namespace {

constexpr double kNearLimit = 0.9;
constexpr double kIdleShare = 0.3;
/// CPU time is sampled in whole seconds, and a job needs some to start.
constexpr std::uint32_t kStartSeconds = 10;

std::string near_memory_limit(const Job& job) {
  // A lower bound proves it too.
  const std::optional<double> used = ratio(job.mem_used_bytes.number(), job.mem_requested_bytes.number());
  if (!used || *used < kNearLimit) return {};
  return fmt::format("has used {} of the {} of memory that it asked for, and may be killed if it needs more",
                     format_quantity(*job.mem_used_bytes, unit::kBytes),
                     format_quantity(*job.mem_requested_bytes, unit::kBytes));
}

std::string idle_so_far(const Job& job) {
  // A GPU job's cores are meant to wait, but one of them has to feed the GPUs.
  const std::optional<double> busy = job.gpus.value_or(0) > 0 ? job.busy_cores() : job.cpu_efficiency();
  if (job.wall_seconds < kStartSeconds || !busy || *busy >= kIdleShare) return {};
  return fmt::format("is running and mostly idle: it has kept {:.1f} of {} busy in its {} so far",
                     *job.busy_cores(), count_of(job.cores.value_or(1), "core"),
                     format_quantity(job.wall_seconds, unit::kSeconds));
}

}  // namespace

std::vector<Finding> findings_of_running(const Selection& selection) {
  constexpr std::size_t kMostOfEach = 3;
  const Ledger& ledger = selection.ledger();
  std::vector<const Job*> running = selection.unbilled();
  std::erase_if(running, [](const Job* job) { return job->outcome != Outcome::running; });
  std::ranges::stable_sort(running, std::greater(), &Job::core_seconds);
  std::vector<Finding> found;
  for (const auto& [rule, remark_on] : {std::pair("running-near-memory-limit", &near_memory_limit),
                                        std::pair("running-idle", &idle_so_far)}) {
    std::size_t count = 0;
    for (const Job* job : running) {
      const std::string remark = remark_on(*job);
      if (remark.empty() || ++count > kMostOfEach) continue;
      const std::string name(ledger.text(job->name));
      found.push_back({.rule = rule,
                       .text = fmt::format("job {} ({}'s {}) {}", ledger.id_of(*job), ledger.text(job->user),
                                           name, remark),
                       .name = name});
    }
    if (count > kMostOfEach)
      found.back().text += fmt::format("; the same goes for {} more", format_count(count - kMostOfEach));
  }
  return found;
}

}  // namespace spent::jobs
