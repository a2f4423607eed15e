#pragma once

#include <cstddef>
#include <vector>

namespace spent::profile {

/// A number for each sample. It takes no memory while they are all the same, and then grows block by block,
/// so that it is never copied and has little slack.
class SampleValues {
 public:
  void push_back(double value) {
    if (size_ == 0) {
      first_ = value;
    } else if (!constant() || value != first_) {
      if (constant() || size_ % kBlock == 0) add_blocks();
      blocks_.back().push_back(value);
    }
    ++size_;
  }
  double operator[](std::size_t sample) const {
    return constant() ? first_ : blocks_[sample / kBlock][sample % kBlock];
  }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool constant() const { return blocks_.empty(); }

 private:
  static constexpr std::size_t kBlock = 4096;

  /// Up to the one for the next value.
  void add_blocks();

  std::vector<std::vector<double>> blocks_;
  double first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace spent::profile
