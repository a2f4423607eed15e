#pragma once

#include <spent/diagnostics.h>

#include <optional>
#include <string>
#include <vector>

#include "jobs/groups.h"
#include "views/jobs/fields.h"

namespace spent::views::accounting {

struct Comparison {
  const jobs::Selection& now;
  const jobs::Selection& before;
  jobs::Span period;
  jobs::Span period_before;
  std::vector<jobs::GroupKey> keys;
  std::string sort;
  std::optional<std::size_t> rows;
};

void print_comparison(const Screen& screen, const Comparison& comparison);
/// JSON has all of it, and the other formats the groups alone.
void write_comparison_for_programs(Output& out, const Comparison& comparison, TableFormat format,
                                   const std::vector<Warning>& warnings);

/// "+12.0%"; empty unless both are known and the earlier is above zero.
std::string change_words(std::optional<double> before, std::optional<double> now);

}  // namespace spent::views::accounting
