#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "jobs/usage.h"

namespace spent::jobs {

/// The runs of one user's jobs of one name and part, or of one pipeline's task, on one cluster, oldest first,
/// and the most that any needed.
struct Series {
  std::span<const Job* const> runs;
  Usage usage;
  std::optional<double> peak_busy_cores;
  std::optional<double> peak_mem_bytes;
  double peak_wall_seconds = 0;
  double unused_memory_billing_seconds = 0;

  /// Its request is taken to be the one in use now.
  const Job& latest() const { return *runs.back(); }
  std::size_t count(Outcome outcome) const;
};

/// `1` for the job `12+1`; empty unless it is a component of a heterogeneous job.
std::string_view component_of(const Ledger& ledger, const Job& job);
/// What tells jobs of one name apart: `component 1`, Snakemake's `rule align`, Nextflow's `process TRIM`, or
/// nothing.
std::string part_of(const Ledger& ledger, const Job& job);

/// Visits each series, in a fixed order. A series is valid only during its visit.
void for_each_series(const Selection& selection, const std::function<void(const Series&)>& visit);

}  // namespace spent::jobs
