#pragma once

#include <spent/diagnostics.h>

#include <string_view>
#include <vector>

#include "jobs/selection.h"
#include "views/html/report.h"
#include "views/jobs/fields.h"

namespace spent::views::html {

/// The dashboard's data, which viewer/src/jobs/data.ts reads. Its size is bounded, whatever the logs'.
void add_jobs(Report& report, std::string_view name, const jobs::Selection& selection,
              const usage::Site& site, const std::vector<Warning>& warnings);

}  // namespace spent::views::html
