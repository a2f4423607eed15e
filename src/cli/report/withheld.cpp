#include "cli/report/withheld.h"

#include <absl/strings/str_join.h>

#include <string>
#include <vector>

#include "cli/messages.h"

namespace spent::cli {

void print_withheld(const views::html::Withheld& withheld) {
  std::vector<std::string> parts;
  if (withheld.arguments) parts.emplace_back("arguments that could be credentials");
  if (withheld.hosts) parts.emplace_back("host names");
  if (withheld.homes) parts.emplace_back("home folders");
  if (!parts.empty()) print_notice("left out of the page: " + absl::StrJoin(parts, ", "));
}

}  // namespace spent::cli
