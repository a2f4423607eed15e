#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "jobs/job.h"

namespace spent::slurm {

/// This machine is no part of a Slurm cluster.
class NoSlurm : public UsageError {
 public:
  using UsageError::UsageError;
};

struct SacctQuery {
  std::vector<std::string> options;
  /// They show how a job asked for its resources, and may hold secrets, so they are never stored.
  bool with_command_lines = false;
  std::chrono::seconds patience{3600};
};

/// The options for the jobs that waited or ran at any time in the span.
std::vector<std::string> period_options(jobs::Span span);

/// What `sacct -D -P` writes, with one row on each line and a delimiter in no value but the last, the job's
/// name. Throws Error, with what to do, if Slurm does not answer.
std::string ask_sacct(const SacctQuery& query);

/// The script of a job, if the site stores scripts and lets this user see it; else empty.
std::string stored_script(const std::string& job_id);

}  // namespace spent::slurm
