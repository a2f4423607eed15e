#include "jobs/phases.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

namespace spent::jobs {

bool take_off_released(Job& run, std::span<const Job> phases) {
  // A job only ever gives back, so what it held names the phase. Of its copies, a cut one is shorter.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> seconds_by_holding;
  const std::uint32_t cores = run.cores.value_or(0);
  const std::uint32_t gpus = run.gpus.value_or(0);
  for (const Job& phase : phases) {
    if (phase.start != run.start) continue;
    std::uint32_t& seconds = seconds_by_holding[{std::min(phase.cores.value_or(cores), cores),
                                                 std::min(phase.gpus.value_or(gpus), gpus)}];
    seconds = std::max(seconds, phase.wall_seconds);
  }
  if (seconds_by_holding.empty()) return true;
  run.resized = true;
  std::uint64_t total = 0;
  for (const auto& [holding, seconds] : seconds_by_holding) total += seconds;
  const std::uint64_t slack = 5 + run.wall_seconds / 100;
  if (total > run.wall_seconds + slack) return false;
  std::uint32_t left = run.wall_seconds;
  for (const auto& [holding, logged] : seconds_by_holding) {
    const std::uint32_t seconds = std::min(logged, left);
    left -= seconds;
    run.released_core_seconds += std::uint64_t{cores - holding.first} * seconds;
    run.released_gpu_seconds += (gpus - holding.second) * seconds;
  }
  return left <= slack;
}

}  // namespace spent::jobs
