#pragma once

#include <cstddef>

namespace spent::formats {

/// For files that name their own metrics: each costs memory for every node of the tree.
constexpr std::size_t kMostMetrics = 128;
/// Beyond any real cost, and far enough below the largest double that no sum overflows.
constexpr double kLargestValue = 1e30;

}  // namespace spent::formats
