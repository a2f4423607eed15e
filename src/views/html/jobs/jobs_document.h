#pragma once

#include <spent/diagnostics.h>

#include <string_view>
#include <vector>

#include "views/html/report.h"

namespace spent::jobs {
class Ledger;
}

namespace spent::views::html {

void add_jobs(Report& report, std::string_view name, const jobs::Ledger& ledger,
              const std::vector<Warning>& warnings);

}  // namespace spent::views::html
