#include "api/report_plan.h"

#include <algorithm>

#include "api/kernel_times.h"
#include "program/analysis.h"
#include "views/html/program/program_document.h"

namespace spent {
namespace {

using views::html::Report;
using views::html::SourceUse;

SourceUse add_profile_document(Report& report, const formats::Contents& contents, const ReportPlan& plan) {
  const SourceFinder finder = plan.sources ? plan.sources(contents) : SourceFinder();
  const auto bill = plan.bills.find(report.size());
  return add_profile(report, {.name = contents.name,
                              .format = contents.format,
                              .runs = contents.runs,
                              .warnings = contents.warnings,
                              .recording = contents.recording,
                              .run = plan.run,
                              .metric = plan.metric,
                              .filter = plan.filter,
                              .sources = plan.sources ? &finder : nullptr,
                              .bill = bill == plan.bills.end() ? nullptr : &bill->second});
}

void keep_each_once(std::vector<std::string>& names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

}  // namespace

SourceUse write_planned_report(const std::vector<formats::Contents>& inputs, const ReportPlan& plan,
                               const std::string& path) {
  Report report;
  SourceUse all;
  std::vector<std::string> files_read;
  for (const formats::Contents& contents : inputs) {
    std::ranges::copy(contents.paths, std::back_inserter(files_read));
    if (contents.jobs) {
      plan.add_jobs(report, contents);
    } else if (contents.program) {
      const program::Analysis analysis(*contents.program, kernel_times(*contents.program, inputs),
                                       contents.name);
      add_program(report, contents.name, analysis, contents.warnings);
      std::ranges::copy(analysis.warnings, std::back_inserter(all.warnings));
    } else {
      const SourceUse use = add_profile_document(report, contents, plan);
      std::ranges::copy(use.embedded, std::back_inserter(all.embedded));
      std::ranges::copy(use.missing, std::back_inserter(all.missing));
      std::ranges::copy(use.warnings, std::back_inserter(all.warnings));
    }
  }
  keep_each_once(all.embedded);
  keep_each_once(all.missing);
  std::ranges::copy(all.embedded, std::back_inserter(files_read));
  report.save(path, files_read, plan.threads);
  return all;
}

}  // namespace spent
