#pragma once

#include <string>

#include "base/output.h"
#include "formats/format.h"
#include "views/table.h"

namespace spent::cli {

struct SummaryTarget {
  Output& out;
  views::TableFormat format = views::TableFormat::table;
  views::Terminal terminal;
  std::string arguments;  ///< The inputs as shell words, for the commands to type next.
};

// The one-screen answer for each model. As JSON it is one line, from views::write_summary; as CSV or
// Markdown it is the main table. The caller prints the warnings.
void summarise_jobs(formats::Contents& contents, const SummaryTarget& target);
void summarise_program(const formats::Contents& contents, const SummaryTarget& target);

}  // namespace spent::cli
