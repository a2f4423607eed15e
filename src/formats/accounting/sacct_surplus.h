#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/accounting/sacct_columns.h"

namespace spent::formats::accounting {

enum class Tie : std::uint8_t { earlier_column, later_column };

/// For a row with more fields than columns, of which at least one is free text: how many of the surplus
/// fields belong to each column, so that the most values have their column's shape.
std::vector<std::size_t> divide_surplus(std::span<const std::string_view> fields,
                                        std::span<const Shape> shapes, Tie tie);

}  // namespace spent::formats::accounting
