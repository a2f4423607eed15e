#pragma once

#include <spent/diagnostics.h>

#include <string_view>
#include <vector>

#include "views/html/report.h"

namespace spent::program {
struct Analysis;
}  // namespace spent::program

namespace spent::views::html {

/// viewer/src/program/model.ts reads what it writes.
void add_program(Report& report, std::string_view name, const program::Analysis& analysis,
                 const std::vector<Warning>& warnings);

}  // namespace spent::views::html
