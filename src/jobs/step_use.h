#pragma once

#include <span>

#include "jobs/step.h"

namespace spent::jobs {

/// As Step::failed, and also if it was killed while nothing was ending its job, as for too much memory.
bool has_failed(const Step& step, const Job& job);

/// Sets a Slurm run's CPU time, memory, GPU use and failed steps from its steps, each given once, and marks
/// what they show to be only a lower bound.
void take_use_from(Job& job, std::span<const Step> steps);
/// The same for a running job whose steps were just sampled, where a CPU time of zero is a measurement.
void take_sampled_use_from(Job& job, std::span<const Step> steps);

}  // namespace spent::jobs
