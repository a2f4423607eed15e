#include "cli/report/jobs_report.h"

#include "views/html/jobs/jobs_document.h"

namespace spent::cli {

void JobsReportOptions::declare(Options& /*options*/, InputOptions& /*input*/) {}

void JobsReportOptions::add(views::html::Report& report, const formats::Contents& contents) const {
  views::html::add_jobs(report, contents.name, *contents.jobs, contents.warnings);
}

}  // namespace spent::cli
