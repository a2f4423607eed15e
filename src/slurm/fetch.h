#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "jobs/job.h"

namespace spent::slurm {

struct Fetched {
  std::size_t days = 0;  ///< That were written.
  std::size_t runs = 0;  ///< In those.
  std::size_t open_runs = 0;
};

/// Brings a folder of sacct's dumps up to date: a file for each day in UTC with the runs that ended on it,
/// and one with all since the last of those days. Without `since`, a new folder starts with last month.
Fetched fetch(const std::filesystem::path& folder, std::optional<jobs::Instant> since, jobs::Instant now);

}  // namespace spent::slurm
