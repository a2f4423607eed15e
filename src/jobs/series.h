#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "jobs/usage.h"

namespace spent::jobs {

/// The runs of one user's jobs of one name, oldest first, and the most that any of them needed.
struct Series {
  std::span<const Job* const> runs;
  Usage usage;
  std::optional<double> peak_busy_cores;
  std::optional<double> peak_mem_bytes;
  double peak_wall_seconds = 0;

  /// Its request is taken to be the one in use now.
  const Job& latest() const { return *runs.back(); }
  std::size_t count(Outcome outcome) const;
};

/// Visits each series, in a fixed order. A series is valid only during its visit.
void for_each_series(const Selection& selection, const std::function<void(const Series&)>& visit);

}  // namespace spent::jobs
