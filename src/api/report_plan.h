#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "formats/format.h"
#include "views/html/profile/profile_document.h"

namespace spent {

/// What the library's report and the command's may choose.
struct ReportPlan {
  std::string run;
  std::string metric;
  profile::Filter filter;
  /// Where a profile's sources are. Without it none is embedded.
  std::function<SourceFinder(const formats::Contents&)> sources;
  std::map<std::size_t, views::html::BillInput> bills;  ///< By the index of the input.
  std::function<void(views::html::Report&, const formats::Contents&)> add_jobs;
  unsigned threads = 0;  ///< 0 means one for each core.
};

/// Writes one page with a document for each input. The result has the warnings that are not the inputs' own.
views::html::SourceUse write_planned_report(const std::vector<formats::Contents>& inputs,
                                            const ReportPlan& plan, const std::string& path);

}  // namespace spent
