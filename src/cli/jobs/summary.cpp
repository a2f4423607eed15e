#include "cli/summary.h"

#include "base/units.h"
#include "cli/jobs/job_options.h"
#include "jobs/findings.h"
#include "views/answer.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/screens.h"

namespace spent::cli {
namespace {

views::Summary summary_of(const formats::Contents& contents, const jobs::Selection& selection) {
  const jobs::Group whole = views::accounting::whole_group(selection);
  const jobs::Usage& usage = whole.usage;
  return {.kind = "jobs",
          .format = contents.format,
          .info = views::accounting::period_members(selection),
          .metrics = {views::metric_value("jobs", unit::kCount, usage.jobs),
                      views::metric_value("wall_seconds", unit::kSeconds, usage.wall_seconds),
                      views::metric_value("cpu_seconds", unit::kSeconds, usage.cpu_seconds.value()),
                      views::metric_value("core_seconds", unit::kSeconds, usage.core_seconds.value()),
                      views::metric_value("gpu_seconds", unit::kSeconds, usage.gpu_seconds.value())},
          .findings = jobs::findings(selection),
          .more = views::accounting::total_members(selection, whole, {})};
}

}  // namespace

void summarise_jobs(const formats::Contents& contents, const SummaryTarget& target) {
  const jobs::Selection selection(*contents.jobs);
  if (target.format == views::TableFormat::json) {
    views::write_summary(target.out, summary_of(contents, selection), contents.warnings);
  } else if (target.format == views::TableFormat::table) {
    views::accounting::print_summary(
        {target.out, target.terminal, logs_name(contents), contents.format, target.arguments}, selection, {},
        views::accounting::kSummaryRows);
  } else {
    const std::vector<jobs::GroupKey> keys = {jobs::GroupKey::user};
    std::vector<jobs::Group> users = jobs::group_jobs(selection, keys);
    views::accounting::sort_groups(users, keys);
    const auto fields = views::accounting::group_fields(keys, jobs::total_usage(selection), {});
    views::write_table(target.out, views::accounting::table_of(fields, users), target.format);
  }
}

}  // namespace spent::cli
