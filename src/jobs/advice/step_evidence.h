#pragma once

#include <cstdint>

#include "jobs/advice/evidence.h"

namespace spent::jobs {

/// Elapsed time is in whole seconds, which would make a brief run look busier than it can be.
constexpr double busy_cores_of(double cpu_seconds, std::uint32_t wall_seconds) {
  return cpu_seconds / (wall_seconds < kBriefSeconds ? wall_seconds + 1 : wall_seconds);
}

/// Adds what a Slurm run's steps show of its layout and its memory.
void read_steps(const Ledger& ledger, Evidence& run);

}  // namespace spent::jobs
