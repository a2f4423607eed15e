#pragma once

#include <string_view>

#include "formats/format.h"
#include "jobs/selection.h"

namespace spent::slurm {

struct Question {
  /// It needs ids or a `since`. With neither ids nor users, the jobs are those of whoever asks.
  jobs::Filter filter;
  bool all_users = false;
  bool with_allocations = false;
};

/// The jobs that may pass the filter, running and pending ones among them, with what Slurm adds to the site.
/// The filter gains the accounts below those that it names, and the ids under which Slurm lists its jobs.
/// Throws Error, with what to do, if Slurm does not answer.
formats::Contents ask_for_jobs(Question& question, formats::ReadOptions reading);

/// Adds the capacity and the account tree to the site of logs, if they are of the cluster that is here.
void add_local_cluster(jobs::Ledger& ledger);

/// `1234`, `1234_7` or `1234+1`.
bool is_job_id(std::string_view text);

}  // namespace spent::slurm
