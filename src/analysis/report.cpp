#include "analysis/report.h"

#include <algorithm>

#include "analysis/inputs.h"
#include "analysis/kernel_times.h"
#include "base/units.h"
#include "jobs/anonymise.h"
#include "program/analysis.h"
#include "views/html/program/program_document.h"
#include "views/jobs/left_out.h"

namespace spent::analysis {
namespace {

using views::html::Report;
using views::html::SourceUse;

SourceUse add_profile_document(Report& report, const formats::Contents& contents,
                               const ReportRequest& request) {
  const SourceFinder finder = request.embed_sources ? sources_of(contents, request.profiles) : SourceFinder();
  const auto bill = request.prices.bills.find(report.size());
  return add_profile(report, {.name = contents.name,
                              .format = contents.format,
                              .runs = contents.runs,
                              .warnings = contents.warnings,
                              .recording = contents.recording,
                              .run = request.profiles.run,
                              .metric = request.profiles.metric,
                              .filter = request.profiles.filter,
                              .sources = request.embed_sources ? &finder : nullptr,
                              .bill = bill == request.prices.bills.end() ? nullptr : &bill->second});
}

void add_jobs_document(Report& report, const formats::Contents& contents, const ReportRequest& request) {
  const jobs::Selection selection(*contents.jobs, request.jobs);
  const auto& links = request.prices.links;
  std::vector<Warning> warnings;
  if (std::string note = views::accounting::left_out_note(selection.left_out()); !note.empty())
    warnings.push_back({std::move(note)});
  if (!request.anonymise) {
    std::ranges::copy(contents.warnings, std::back_inserter(warnings));
    return add_jobs(report, logs_name(contents), selection, request.site, warnings, links);
  }

  // The names of files, and the lines that warnings quote, can give people away too.
  if (const std::uint64_t rejected = contents.jobs->rejected; rejected > 0) {
    warnings.push_back({count_of(static_cast<double>(rejected), "line") + " could not be read"});
  }
  const auto ledger = jobs::anonymised(selection);
  add_jobs(report, "cluster usage",
           jobs::Selection(*ledger, {.since = request.jobs.since, .until = request.jobs.until}), request.site,
           warnings, links);
}

void keep_each_once(std::vector<std::string>& names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

}  // namespace

SourceUse write_report(const std::vector<formats::Contents>& inputs, const ReportRequest& request,
                       const std::string& path) {
  Report report;
  SourceUse all;
  std::vector<std::string> files_read;
  for (const formats::Contents& contents : inputs) {
    std::ranges::copy(contents.paths, std::back_inserter(files_read));
    if (contents.jobs) {
      add_jobs_document(report, contents, request);
    } else if (contents.program) {
      const program::Analysis analysis(*contents.program, kernel_times(*contents.program, inputs),
                                       contents.name);
      add_program(report, contents.name, analysis, contents.warnings);
      std::ranges::copy(analysis.warnings, std::back_inserter(all.warnings));
    } else {
      const SourceUse use = add_profile_document(report, contents, request);
      std::ranges::copy(use.embedded, std::back_inserter(all.embedded));
      std::ranges::copy(use.missing, std::back_inserter(all.missing));
      std::ranges::copy(use.warnings, std::back_inserter(all.warnings));
    }
  }
  keep_each_once(all.embedded);
  keep_each_once(all.missing);
  std::ranges::copy(all.embedded, std::back_inserter(files_read));
  report.save(path, files_read, request.threads);
  return all;
}

}  // namespace spent::analysis
