#pragma once

#include <vector>

#include "formats/format.h"
#include "views/html/report.h"

namespace spent::cli {

/// Adds the page of a program, with any kernel times that are among `inputs`.
void add_program_page(views::html::Report& report, const formats::Contents& contents,
                      const std::vector<formats::Contents>& inputs);

}  // namespace spent::cli
