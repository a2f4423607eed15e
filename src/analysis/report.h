#pragma once

#include <string>
#include <vector>

#include "analysis/pricing.h"
#include "analysis/profiles.h"
#include "views/html/profile/profile_document.h"

namespace spent::analysis {

/// What goes into a page.
struct ReportRequest {
  ProfileRequest profiles;
  bool embed_sources = true;
  jobs::Filter jobs;
  views::accounting::Site site;
  Prices prices;
  bool anonymise = false;
  unsigned threads = 0;  ///< 0 means one for each core.
};

/// Writes one page with a document for each input. The result has the warnings that are not the inputs' own.
views::html::SourceUse write_report(const std::vector<formats::Contents>& inputs,
                                    const ReportRequest& request, const std::string& path);

}  // namespace spent::analysis
