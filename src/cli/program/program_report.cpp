#include "cli/program/program_report.h"

#include "cli/program/kernel_times.h"
#include "cli/shared_options.h"
#include "program/analysis.h"
#include "views/html/program/program_document.h"

namespace spent::cli {

void add_program_page(views::html::Report& report, const formats::Contents& contents,
                      const std::vector<formats::Contents>& inputs) {
  const program::Analysis analysis(*contents.program, kernel_times(*contents.program, inputs), contents.name);
  print_warnings(analysis.warnings);
  views::html::add_program(report, contents.name, analysis, contents.warnings);
}

}  // namespace spent::cli
