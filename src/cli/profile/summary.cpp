#include "cli/profile/chosen_profile.h"
#include "profile/findings.h"
#include "views/answer.h"

namespace spent::cli {

void summarise_profile(formats::Contents contents, const ProfileOptions& options,
                       const SummaryTarget& target) {
  const ChosenProfile chosen = options.choose(std::move(contents));
  print_warnings(chosen.contents.warnings);
  views::Summary summary{.kind = "profile", .format = chosen.contents.format, .info = chosen.profile->info};
  for (const profile::Metric& metric : chosen.profile->metrics) {
    summary.metrics.push_back(views::metric_value(metric.name, metric.unit, metric.total()));
  }
  summary.findings = profile::findings(*chosen.profile);
  views::write_summary(target.out, summary, chosen.contents.warnings);
}

}  // namespace spent::cli
