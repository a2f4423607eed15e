#include "jobs/site.h"

#include <algorithm>

namespace spent::jobs {

bool Site::has_rates() const {
  const auto has = [](const auto& named) { return named.second.has_rates(); };
  return terms.has_rates() || std::ranges::any_of(partitions, has) || std::ranges::any_of(gpus, has);
}

std::vector<std::string_view> Site::lineage(std::string_view account) const {
  std::vector<std::string_view> line{account};
  // The site's file and Slurm may disagree on which of two accounts is the parent.
  for (auto up = parents.find(account); up != parents.end() && std::ranges::count(line, up->second) == 0;
       up = parents.find(up->second))
    line.emplace_back(up->second);
  return line;
}

std::vector<std::string> Site::with_children(std::vector<std::string> accounts) const {
  const std::vector<std::string> named = accounts;
  for (const auto& [child, parent] : parents) {
    const std::vector<std::string_view> above = lineage(parent);
    if (std::ranges::count(named, child) == 0 && std::ranges::find_first_of(above, named) != above.end())
      accounts.push_back(child);
  }
  return accounts;
}

}  // namespace spent::jobs
