#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jobs/selection.h"

namespace spent::jobs {

/// Added to the peak of each resource.
constexpr double kAdviceMargin = 0.2;
/// Advice needs this many runs that completed or ran out of something.
constexpr std::size_t kFewestRuns = 5;

/// Cores, bytes or seconds.
struct ResourceAdvice {
  std::optional<double> requested;  ///< By the latest run.
  std::optional<double> peak;
  std::optional<double> advised;  ///< Nothing without a peak or with too few runs.
  std::size_t ran_out = 0;        ///< Runs that were killed for want of it.
};

/// What one user should ask for, for the jobs of one name.
struct Advice {
  const Job* latest = nullptr;
  std::size_t runs = 0;
  std::size_t telling_runs = 0;  ///< Those that count towards kFewestRuns.
  std::optional<double> core_seconds;
  ResourceAdvice cores;
  ResourceAdvice memory;
  ResourceAdvice walltime;
  /// Had the runs held no more than the advised cores, for the same time.
  std::optional<double> saved_core_seconds;

  bool enough_runs() const { return telling_runs >= kFewestRuns; }
};

/// One for each user and job name, the largest saving first.
std::vector<Advice> advise(const Selection& selection);

/// The `#SBATCH` or `#PBS` lines that ask for what is advised.
std::vector<std::string> directives(const Advice& advice);

}  // namespace spent::jobs
