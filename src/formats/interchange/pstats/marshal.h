#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"

namespace spent::formats::pstats {

struct Item {
  enum class Type : std::uint8_t { unfinished, number, text, tuple, dictionary };
  Type type = Type::unfinished;
  double number = 0;
  std::string_view text;
  std::vector<std::uint32_t> parts;  ///< Indexes of items; in a dictionary, keys and values in turn.
};

/// Reads the part of Python's marshal format that a profile uses. The first item is the whole.
std::vector<Item> unmarshal(std::string_view bytes, const Diagnostics& diagnostics);

}  // namespace spent::formats::pstats
