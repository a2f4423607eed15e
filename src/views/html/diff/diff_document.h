#pragma once

#include "views/diff/wording.h"
#include "views/html/report.h"

namespace spent::views::html {

/// viewer/src/diff/model.ts reads what it writes.
void add_diff(Report& report, const diff::Outline& outline, const diff::Listing& opening);

}  // namespace spent::views::html
