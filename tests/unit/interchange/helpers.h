#pragma once

#include <string>
#include <utility>

#include "formats/exporter.h"
#include "support/profiles.h"

namespace spent::test {

/// A group's self and total, as costs() gives them.
inline std::pair<double, double> cost(double self, double total) { return {self, total}; }

inline Costs line_costs(const profile::Profile& profile, std::string_view metric = {}) {
  return costs(profile, metric, profile::Grouping::line);
}

/// The warnings, one a line, each after its line number.
inline std::string warnings_of(const formats::Contents& contents) {
  std::string text;
  for (const Warning& warning : contents.warnings)
    text += std::to_string(warning.line) + ": " + warning.text + "\n";
  return text;
}

struct Exported {
  std::string bytes;
  std::vector<Warning> warnings;
};

inline Exported exported(const profile::Profile& profile, std::string_view format,
                         std::string_view metric = {}) {
  Output out;
  Exported result;
  const SourceFinder sources;
  formats::Exporting exporting{profile, profile.metric(metric), "a <title>", sources, false,
                               out,     result.warnings};
  for (const formats::Exporter& exporter : formats::all_exporters()) {
    if (exporter.name == format) exporter.write(exporting);
  }
  result.bytes = out.text();
  return result;
}

}  // namespace spent::test
