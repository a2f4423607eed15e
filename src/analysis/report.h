#pragma once

#include <optional>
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
  Prices prices;
  /// The index of logs that were given only to price profiles. The page gets no other job from them.
  std::optional<std::size_t> pricing_logs;
  bool anonymise = false;
  unsigned threads = 0;  ///< 0 means one for each core.
};

/// What went into a page, for its sender to know.
struct Written {
  std::vector<std::string> documents;  ///< Such as "the profile a.out" or "12 jobs of 2 users".
  views::html::SourceUse sources;      ///< With the warnings that are not the inputs' own.
  views::html::Withheld withheld;
};

/// Writes one page with a document for each input.
Written write_report(const std::vector<formats::Contents>& inputs, const ReportRequest& request,
                     const std::string& path);

}  // namespace spent::analysis
