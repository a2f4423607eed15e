#include "views/html/jobs/jobs_document.h"

#include "views/answer.h"

namespace spent::views::html {

void add_jobs(Report& report, std::string_view name, const jobs::Ledger& /*ledger*/,
              const std::vector<Warning>& warnings) {
  report.add("jobs", name).json().member("warnings", to_value(warnings));
}

}  // namespace spent::views::html
