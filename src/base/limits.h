#pragma once

#include <cstddef>

/// Bounds on untrusted input, far above real files. docs/input.md states them to users.
namespace spent::limits {

constexpr std::size_t kMiB = std::size_t{1} << 20;

constexpr std::size_t kLineBytes = 64 * kMiB;
constexpr std::size_t kDepth = 1'000'000;
/// For the formats that cannot be read piece by piece.
constexpr std::size_t kWholeFileBytes = 256 * kMiB;
constexpr std::size_t kSourceFileBytes = 16 * kMiB;
/// Compressed input may grow to this size, and past it by no more than kExpansion times.
constexpr std::size_t kFreeDecompressedBytes = 256 * kMiB;
constexpr std::size_t kExpansion = 500;

}  // namespace spent::limits
