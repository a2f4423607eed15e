#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "jobs/ledger.h"

/// Which records of one job id are of the same run. docs/jobs.md has the rules.
namespace spent::jobs {

struct RunRecord {
  Job job;
  std::optional<Omission> omission;     ///< Nothing for a finished run.
  OptionalNumber<std::uint32_t> index;  ///< In the ledger, of its first finished record.
  bool has_gap = false;                 ///< Joined from pieces that leave a part of its time out.
};

/// One record for each run, and for each time that the job waited in vain or waits still. They are in order
/// of cluster and start, whatever the order of `records`.
std::vector<RunRecord> distinct_runs(std::vector<RunRecord> records, const Ledger& ledger);

}  // namespace spent::jobs
