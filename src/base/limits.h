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
/// Reading compressed input may take this much memory, or kMemoryPerCompressedByte times its size if more.
constexpr std::size_t kDecompressionMemory = 1024 * kMiB;
constexpr std::size_t kMemoryPerCompressedByte = 500;

}  // namespace spent::limits
