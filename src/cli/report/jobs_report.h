#pragma once

#include "cli/shared_options.h"
#include "views/html/report.h"

namespace spent::cli {

/// The report command's options for accounting logs.
struct JobsReportOptions {
  void declare(Options& options, InputOptions& input);
  void add(views::html::Report& report, const formats::Contents& contents) const;
};

}  // namespace spent::cli
