#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/jobs/job_options.h"
#include "cli/shared_options.h"
#include "views/pricing/statement.h"

namespace spent::cli {

/// --jobs and --job-name.
struct JobSource {
  std::vector<std::string> logs;
  std::string name;

  void declare(Options& options);
  formats::Contents load(InputOptions input) const;
  /// The jobs that a profile stands for: by --job or --job-name, or else by the id that `record` stored,
  /// within what else `filter` asks. Throws UsageError if nothing names any, and Error if none is found.
  jobs::Selection select(const formats::Contents& profile, const formats::Contents& accounts,
                         JobFilterOptions filter) const;
};

[[noreturn]] void refuse_without_logs();

/// Gives the profile's runs their prices.
views::pricing::Terms price(formats::Contents& profile, const jobs::Selection& selection,
                            std::optional<double> rate);

}  // namespace spent::cli
