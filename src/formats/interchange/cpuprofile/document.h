#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/format.h"

namespace spent::formats::cpuprofile {

struct LineTicks {
  std::uint32_t line = 0;
  std::uint32_t ticks = 0;
};

struct Node {
  std::optional<std::uint32_t> id;
  std::string name;
  std::string url;
  std::uint32_t line = 0;  ///< Where the function starts, from 1; 0 if unknown.
  std::uint32_t column = 0;
  std::uint32_t hits = 0;
  std::optional<double> bytes;  ///< In a heap profile, what it allocated that was still in use.
  std::vector<LineTicks> lines;
  // A file links its nodes in one of three ways.
  std::vector<std::uint32_t> child_ids;
  std::optional<std::uint32_t> parent_id;
  std::optional<std::size_t> enclosing_index;
};

/// A .cpuprofile as it is written, in its present or its old, nested form, or a .heapprofile, which is
/// nested.
struct Document {
  std::vector<Node> nodes;
  std::vector<std::uint32_t> samples;  ///< The id of each one's innermost node.
  std::vector<double> times;           ///< Microseconds from the start; not always rising.
  std::optional<double> start;         ///< Microseconds on the monotonic clock.
  std::optional<double> duration;      ///< Microseconds.
};

Document read_document(Reading& reading);

}  // namespace spent::formats::cpuprofile
