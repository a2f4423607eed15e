#pragma once

#include <string>

#include "support/profiles.h"

namespace spent::test {

/// A self and a total.
inline std::pair<double, double> cost(double self, double total) { return {self, total}; }

inline Costs costs_in(const std::string& path, std::string_view metric,
                      profile::Grouping grouping = profile::Grouping::function) {
  return costs(first_run(load_file(path)), metric, grouping);
}

inline std::string warnings_of(const formats::Contents& contents) {
  std::string all;
  for (const Warning& warning : contents.warnings) all += describe(warning) + "\n";
  return all;
}

}  // namespace spent::test
