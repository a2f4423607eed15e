#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace spent::profile {

/// A number for each sample. It takes no memory while they are all the same, and then grows block by block,
/// so that it is never copied and has little slack.
class SampleValues {
 public:
  void push_back(double value) {
    if (!constant() && size_ % kBlock != 0) {
      blocks_.back().push_back(value);
    } else if (!constant() || size_ == 0 || value != first_) {
      start_with(value);
    }
    ++size_;
  }
  /// Appends the other's values at these places, each with `offset` added.
  void append(const SampleValues& other, std::span<const std::uint32_t> places, double offset);
  /// Multiplies every value.
  void scale(double factor);
  double operator[](std::size_t sample) const {
    return constant() ? first_ : blocks_[sample / kBlock][sample % kBlock];
  }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool constant() const { return blocks_.empty(); }

 private:
  static constexpr std::size_t kBlock = 4096;

  /// For the first value, the first that differs from it, and the first of each block.
  void start_with(double value);

  std::vector<std::vector<double>> blocks_;
  double first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace spent::profile
