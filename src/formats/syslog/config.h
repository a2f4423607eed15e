#pragma once

#include <spent/diagnostics.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/syslog/envelope.h"

namespace spent::formats::syslog {

struct OutputField {
  std::string key;
  Property source = Property::unknown;
};
/// When given, these follow the parsed object, in place of the five keys that otherwise precede it.
using OutputFields = std::optional<std::vector<OutputField>>;

/// What applies of hnormalise's YAML file.
struct Config {
  OutputFields fields;
  std::uint64_t frequency = 0;  ///< Messages between two reports of the counts; 0 for none.
  std::vector<Warning> warnings;
};

/// Throws Error, with `name` and the line.
Config parse_config(const std::string& yaml, const std::string& name);

}  // namespace spent::formats::syslog
