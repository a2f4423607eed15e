#pragma once

#include <optional>
#include <string_view>

#include "base/string_pool.h"

/// What can be told of a line of an Rprof file without the lines before it.
namespace spent::formats::r {

constexpr std::string_view kInterval = "sample.interval=";

struct RunHeader {
  bool memory = false;
  bool gc = false;
  bool lines = false;
  std::string_view interval;
};

std::optional<RunHeader> parse_run_header(std::string_view line);

struct Memory {
  double level;  ///< Bytes in vectors.
  double duplicates;
};

struct Line {
  explicit Line(std::string_view line);

  std::string_view text;
  std::optional<Memory> memory;
  HashedText stack;  ///< What follows the memory figures, without the blanks around it.
};

}  // namespace spent::formats::r
