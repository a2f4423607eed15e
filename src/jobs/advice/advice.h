#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/request.h"
#include "jobs/series.h"

namespace spent::jobs {

/// Added to the peak of each resource.
constexpr double kAdviceMargin = 0.2;
/// Advice needs this many runs that completed or ran out of something.
constexpr std::size_t kFewestRuns = 5;

/// Cores, bytes or seconds, for the whole job.
struct ResourceAdvice {
  std::optional<double> requested;  ///< By the latest run.
  std::optional<double> peak;       ///< Of the runs that were measured.
  std::optional<double> advised;    ///< Nothing where the logs cannot tell.
  std::size_t ran_out = 0;          ///< Runs that were killed for want of it.
  std::string_view reason;          ///< Why there is no advice, or why it is not lower: one of reasons.h.

  bool changes() const { return advised && advised != requested; }
  /// The part of the request that the advice gives up.
  double freed() const { return advised && requested > 0.0 ? std::max(0.0, 1 - *advised / *requested) : 0; }
  bool grows() const { return advised && requested && *advised > *requested; }
};

/// One line for a job script.
struct Directive {
  std::string option;  ///< `--mem`, `-l select` or `-L tasks`.
  std::string value;
  /// Other options that must leave the script, if it has them, for this line to work.
  std::vector<std::string_view> replaces;

  /// With its `#SBATCH` or `#PBS`.
  std::string line() const;
};

/// What to ask for, for the runs of one user's job that hold the same cores and GPUs.
struct Advice {
  const Job* latest = nullptr;
  Request request;               ///< Of the latest run.
  std::vector<const Job*> jobs;  ///< The runs, oldest first.
  std::size_t runs = 0;
  std::size_t telling_runs = 0;  ///< Those that count towards kFewestRuns.
  bool one_of_several = false;   ///< Other runs of this name hold other cores or GPUs.
  std::string_view reason;       ///< Why there is no advice at all, despite enough runs.
  std::optional<double> core_seconds;

  ResourceAdvice cores;
  ResourceAdvice memory;
  ResourceAdvice walltime;
  ResourceAdvice gpus;  ///< Its peak is the number that the busiest run kept busy.
  bool gpu_use_is_peak = false;
  std::uint32_t tasks = 1;     ///< Which share the advised cores equally.
  bool may_slow_down = false;  ///< The advised time allows for a run that takes longer on fewer cores.
  std::vector<Directive> directives;
  std::vector<std::string> cautions;  ///< Sentences on what the lines take for granted.

  /// The runs that are known to fit within what the job would ask for; nothing without directives.
  std::optional<std::size_t> fitted_runs;
  /// Had the runs held what is advised, for the same time.
  std::optional<double> saved_core_seconds;
  std::optional<double> saved_gpu_seconds;
  std::optional<double> saved_billing_seconds;
  std::optional<double> saved_cost;

  bool enough_runs() const { return telling_runs >= kFewestRuns; }
};

/// Jobs that were not named one by one count as one job only if they all ask for the same. Empty if they
/// count.
std::string_view why_not_one_job(const Ledger& ledger, const Series& series);

/// The largest saving first. Each is valid for as long as the ledger lives.
std::vector<Advice> advise(const Selection& selection);

}  // namespace spent::jobs
