#pragma once

#include "cli/jobs/job_options.h"
#include "cli/shared_options.h"
#include "views/html/jobs/jobs_document.h"

namespace spent::cli {

/// The report command's options for accounting logs.
struct JobsReportOptions {
  JobFilterOptions filter;
  RateOptions rates;
  std::optional<double> capacity;
  bool anonymise = false;

  void declare(Options& options, InputOptions& input);
  void add(views::html::Report& report, const formats::Contents& contents,
           const std::vector<views::html::ProfileLink>& links) const;
};

}  // namespace spent::cli
