#include "views/html/program/program_document.h"

#include "views/answer.h"

namespace spent::views::html {

void add_program(Report& report, std::string_view name, const program::Program& /*program*/,
                 const std::vector<Warning>& warnings) {
  report.add("program", name).json().member("warnings", to_value(warnings));
}

}  // namespace spent::views::html
