#pragma once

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
  formats::Contents load(InputOptions input) const;
  /// The filter, with the name of --job-name.
  jobs::Filter narrowed(jobs::Filter filter) const;
};

}  // namespace spent::cli
