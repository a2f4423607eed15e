#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/jobs/job_options.h"
#include "cli/shared_options.h"

namespace spent::cli {

/// --jobs and --job-name.
struct JobSource {
  std::vector<std::string> logs;
  std::string name;

  void declare(Options& options);
  /// The logs of --jobs, or else what Slurm has on the jobs that the filter names or that the profiles were
  /// recorded in. Nothing if no prices were `asked` for and Slurm has none to give.
  std::optional<LoadedJobs> load(const JobOptions& options, InputOptions input,
                                 std::span<const formats::Contents> profiles, bool asked) const;
  /// The filter, with the name of --job-name.
  jobs::Filter narrowed(jobs::Filter filter) const;
};

/// For a recording of a Slurm job that has ended: its bill and its costliest line. Else empty.
std::string recorded_bill_words(formats::Contents& contents, const InputOptions& input);

}  // namespace spent::cli
