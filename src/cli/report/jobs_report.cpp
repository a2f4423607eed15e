#include "cli/report/jobs_report.h"

#include "base/units.h"
#include "jobs/anonymise.h"

namespace spent::cli {

void JobsReportOptions::declare(Options& options, InputOptions& input) {
  filter.declare(options);
  rates.declare(options);
  options.push_back(capacity_option(capacity));
  options.push_back(time_zone_option(input.time_zone));
  options.push_back({"--anonymise,--anonymize", &anonymise, "",
                     "Replace the user, group, account and job names of accounting logs"});
}

void JobsReportOptions::add(views::html::Report& report, const formats::Contents& contents,
                            const std::vector<views::html::ProfileLink>& links) const {
  const views::accounting::Site site{rates.rates(), checked_capacity(capacity)};
  const jobs::Filter chosen = filter.filter(contents.jobs->calendar());
  const jobs::Selection selection(*contents.jobs, chosen);
  if (!anonymise)
    return views::html::add_jobs(report, logs_name(contents), selection, site, contents.warnings, links);

  // The names of files, and the lines that warnings quote, can give people away too.
  std::vector<Warning> warnings;
  if (const std::uint64_t rejected = contents.jobs->rejected; rejected > 0) {
    warnings.push_back({count_of(static_cast<double>(rejected), "line") + " could not be read"});
  }
  const auto ledger = jobs::anonymised(selection);
  views::html::add_jobs(report, "cluster usage",
                        jobs::Selection(*ledger, {.since = chosen.since, .until = chosen.until}), site,
                        warnings, links);
}

}  // namespace spent::cli
