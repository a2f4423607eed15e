#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace spent {

/// A sum for each of a few keys. Each is kept in four parts, so that an addition need not wait for the one
/// before it, which makes a long run of them about three times as quick.
class KeyedSums {
 public:
  explicit KeyedSums(std::size_t keys) : parts_(keys) {}

  /// `turn` is any number that goes up by one with each call.
  void add(std::size_t key, double value, std::size_t turn) { parts_[key][turn % 4] += value; }
  /// Returns the sum, which then starts again at 0.
  double take(std::size_t key) {
    const std::array<double, 4> parts = std::exchange(parts_[key], {});
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
  }

 private:
  std::vector<std::array<double, 4>> parts_;
};

}  // namespace spent
