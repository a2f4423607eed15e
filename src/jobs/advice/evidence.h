#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "jobs/ledger.h"
#include "jobs/request.h"

namespace spent::jobs {

/// Slurm samples memory every 30 seconds unless told otherwise, so a shorter run or step may show none.
constexpr std::uint32_t kBriefSeconds = 60;

/// The most memory that a run can have used at once, for all that the log shows.
struct MemoryBounds {
  double job = 0;
  double node = 0;   ///< On the fullest node.
  double core = 0;   ///< For each core held, on the node where that is most.
  double least = 0;  ///< What it certainly used.
};

/// What the log proves of one run. Where a figure is missing, the text beside it is one of reasons.h.
struct Evidence {
  const Job* job = nullptr;
  Request request;
  std::optional<std::uint32_t> nodes;
  bool even = true;       ///< Each node is known to have held as many cores as the others.
  bool lopsided = false;  ///< They are known not to have.

  std::optional<double> busy_cores;  ///< The mean over the run, or over its busiest step.
  std::string_view why_no_cpu;

  std::uint32_t tasks = 1;
  bool tasks_assumed = false;    ///< The script's own processes are all that the log shows.
  std::uint32_t task_cores = 1;  ///< The fewest that a task can do with, whatever it uses.
  std::string_view why_no_layout;

  std::optional<MemoryBounds> memory;
  std::string_view why_no_memory;
  bool steps_share_memory = false;
  bool ran_out_of_memory = false;

  /// Whether it got to its end, and so shows all that the job needs.
  bool is_whole() const {
    return !ran_out_of_memory && (job->outcome == Outcome::completed || job->outcome == Outcome::unknown);
  }
};

Evidence evidence_of(const Ledger& ledger, const Job& job);

}  // namespace spent::jobs
