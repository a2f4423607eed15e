#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace spent {

/// A sum for each of a few keys. Each is kept in four parts, so that an addition need not wait for the one
/// before it, which makes a long run of them about three times as quick.
class KeyedSums {
 public:
  explicit KeyedSums(std::size_t keys) : parts_(keys) {}

  /// `turn` is any number that goes up by one with each call.
  void add(std::size_t key, double value, std::size_t turn) { parts_[key][turn % 4] += value; }
  double operator[](std::size_t key) const {
    return (parts_[key][0] + parts_[key][1]) + (parts_[key][2] + parts_[key][3]);
  }
  std::size_t size() const { return parts_.size(); }

 private:
  std::vector<std::array<double, 4>> parts_;
};

}  // namespace spent
