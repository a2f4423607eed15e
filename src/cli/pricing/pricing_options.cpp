#include "cli/pricing/pricing_options.h"

#include "analysis/jobs.h"

namespace spent::cli {

void JobSource::declare(Options& options) {
  options.push_back({"--jobs", &logs, "FILE", "Accounting logs, or their folder, to price the profile with"});
  options.push_back({"--job-name", &name, "PATTERN", "Price it as every job whose whole name matches"});
}

formats::Contents JobSource::load(InputOptions input) const {
  input.format.clear();  // It is the profile's.
  return input.read(logs, analysis::load_logs);
}

jobs::Filter JobSource::narrowed(jobs::Filter filter) const {
  check_pattern(name, "--job-name");
  if (!name.empty()) filter.name = name;
  return filter;
}

}  // namespace spent::cli
