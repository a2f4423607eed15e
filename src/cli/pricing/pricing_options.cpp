#include "cli/pricing/pricing_options.h"

#include <algorithm>

#include "analysis/pricing.h"
#include "slurm/live.h"
#include "slurm/sacct.h"
#include "views/jobs/wording.h"

namespace spent::cli {

void JobSource::declare(Options& options) {
  options.push_back({"--jobs", &logs, "FILE",
                     "Accounting logs, or their folder, to price the profile with (default: ask Slurm)"});
  options.push_back({"--job-name", &name, "PATTERN", "Price it as every job whose whole name matches"});
}

std::optional<LoadedJobs> JobSource::load(const JobOptions& options, InputOptions input,
                                          std::span<const formats::Contents> profiles, bool asked) const {
  input.format.clear();  // It is the profile's.
  const jobs::Filter wanted = narrowed(options.filter.filter(input.time_zone));
  if (!logs.empty()) return options.load(logs, input, wanted);
  jobs::Filter sought = wanted;
  const bool by_recording = wanted.ids.empty() && wanted.name.empty();
  for (const formats::Contents& profile : by_recording ? profiles : profiles.first(0))
    std::ranges::copy_if(analysis::recorded_job_ids(profile), std::back_inserter(sought.ids),
                         slurm::is_job_id);
  try {
    if (!sought.ids.empty() || !by_recording) {
      LoadedJobs loaded = options.load({}, input, sought);
      if (by_recording) loaded.filter = wanted;
      return loaded;
    }
  } catch (const slurm::NoSlurm&) {  // NOLINT(bugprone-empty-catch): the user is told to name logs, below.
  } catch (const Error& error) {
    if (asked) throw;
    print_notice(fmt::format("{}: {}", analysis::kNotPriced, error.what()));
  }
  if (asked) analysis::refuse_without_logs();
  return std::nullopt;
}

jobs::Filter JobSource::narrowed(jobs::Filter filter) const {
  check_pattern(name, "--job-name");
  if (!name.empty()) filter.name = name;
  return filter;
}

std::string recorded_bill_words(formats::Contents& contents, const InputOptions& input) {
  const std::optional<LoadedJobs> accounts = JobSource().load({}, input, {&contents, 1}, false);
  if (!accounts || contents.runs->profiles.empty()) return {};
  try {
    const jobs::Selection runs = analysis::jobs_of(contents, accounts->logs, accounts->filter);
    const views::pricing::Terms terms = analysis::price(contents, runs);
    const profile::Profile& run = contents.runs->profiles.back();
    const auto grouping =
        run.symbols.ranges().empty() ? profile::Grouping::function : profile::Grouping::line;
    return fmt::format(
        "The bill of job {}: {}. {}", *runs.jobs().front()->number,
        views::accounting::joined(views::accounting::amounts_held(total_usage(runs), runs.ledger().site())),
        views::pricing::Statement(run, terms, grouping).headline());
  } catch (const Error&) {
    return {};  // It is still running, or was recorded on another cluster.
  }
}

}  // namespace spent::cli
