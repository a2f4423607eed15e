#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/format.h"
#include "jobs/selection.h"
#include "views/html/jobs/jobs_document.h"
#include "views/html/profile/bill.h"
#include "views/pricing/statement.h"

namespace spent::analysis {

/// How the warning about a profile without a bill starts. The cause follows.
constexpr std::string_view kNotPriced = "not priced";

/// The jobs that a profile stands for: those with the filter's ids or name, or else the run in which
/// it was recorded. Throws UsageError if nothing names any, and Error if none is found.
jobs::Selection jobs_of(const formats::Contents& profile, const formats::Contents& logs, jobs::Filter filter);

/// The ids of the jobs in which it was recorded; none for any other input.
std::vector<std::string> recorded_job_ids(const formats::Contents& profile);

/// Gives the profile's runs their prices, unless nothing says how much CPU time the jobs used.
views::pricing::Terms price(formats::Contents& profile, const jobs::Selection& selection);

/// Bills and links go by the index of the input, which is that of its document in a report.
struct Prices {
  std::map<std::size_t, views::html::BillInput> bills;
  std::vector<views::html::ProfileLink> links;
  jobs::Filter jobs;  ///< How the jobs of the bills were chosen.
};

/// Prices each profile among the inputs by the last logs among them. Unless prices were `asked` for,
/// a profile that cannot be priced is left as it is.
Prices price_inputs(std::vector<formats::Contents>& inputs, const jobs::Filter& filter, bool asked);

[[noreturn]] void refuse_without_logs();

}  // namespace spent::analysis
