#pragma once

#include <spent/diagnostics.h>

#include <string_view>
#include <vector>

#include "views/html/report.h"

namespace spent::program {
class Program;
}

namespace spent::views::html {

void add_program(Report& report, std::string_view name, const program::Program& program,
                 const std::vector<Warning>& warnings);

}  // namespace spent::views::html
