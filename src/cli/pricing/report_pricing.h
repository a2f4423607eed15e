#pragma once

#include <map>

#include "cli/pricing/pricing_options.h"
#include "views/html/jobs/jobs_document.h"
#include "views/html/profile/bill.h"

namespace spent::cli {

/// Both by the index of the input, which is that of its document in the report.
struct ReportPrices {
  std::map<std::size_t, views::html::BillInput> bills;
  std::vector<views::html::ProfileLink> links;
};

/// Adds the logs of --jobs to the inputs, and prices each profile among them. Without --jobs or --job-name
/// nobody asked for it, so a profile that cannot be priced is left as it is.
ReportPrices price_inputs(std::vector<formats::Contents>& inputs, const JobSource& source,
                          const InputOptions& reading, const JobFilterOptions& filter,
                          std::optional<double> rate);

}  // namespace spent::cli
