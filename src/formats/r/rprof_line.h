#pragma once

#include <optional>
#include <string_view>

#include "base/shared_pool.h"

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
  /// Its stack is still to be looked up.
  explicit Line(std::string_view line);

  std::string_view text;
  char last;  ///< Of the text; NUL if it is empty.
  std::optional<Memory> memory;
  SharedPool::Lookup stack;  ///< What follows the memory figures, without the blanks around it.
};

}  // namespace spent::formats::r
