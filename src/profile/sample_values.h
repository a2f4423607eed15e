#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace spent::profile {

/// Some samples' values side by side, or one value that all of them have.
template <class Item>
class SampleRun {
 public:
  SampleRun(const Item* values, bool constant) : values_(values), mask_(constant ? 0 : SIZE_MAX) {}
  Item operator[](std::size_t index) const { return values_[index & mask_]; }

 private:
  const Item* values_;
  std::size_t mask_;
};

/// A number for each sample. It takes no memory while they are all the same, and then grows block by block,
/// so that it is never moved and has little slack. Copies share the full blocks.
class SampleValues {
 public:
  static constexpr std::size_t kBlock = 4096;

  void push_back(double value) {
    if (!constant() && last_.size() < kBlock) {
      last_.push_back(value);
    } else if (!constant() || size_ == 0 || value != first_) {
      start_with(value);
    }
    ++size_;
  }
  /// Appends value(index) for each index below `count`, in order.
  void append_each(std::size_t count, auto value) {
    for (std::size_t index = 0; index < count;) {
      push_back(value(index++));
      if (constant()) continue;
      const std::size_t had = last_.size();
      last_.resize(std::min(kBlock, had + count - index));
      for (double& each : std::span(last_).subspan(had)) each = value(index++);
      size_ += last_.size() - had;
    }
  }
  /// Appends the other's values, or those at these rising places, each with `offset` added.
  void append(const SampleValues& other, double offset);
  void append(const SampleValues& other, std::span<const std::uint32_t> places, double offset);
  /// Multiplies every value.
  void scale(double factor);

  double operator[](std::size_t sample) const { return constant() ? first_ : *address_of(sample); }
  /// From this sample to the end of its block.
  SampleRun<double> run_from(std::size_t sample) const {
    return {constant() ? &first_ : address_of(sample), constant()};
  }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool constant() const { return last_.empty(); }

 private:
  struct FullBlock {
    const double* values;
    std::shared_ptr<const std::vector<double>> owner;
  };

  const double* address_of(std::size_t sample) const {
    return (sample / kBlock < full_.size() ? full_[sample / kBlock].values : last_.data()) + sample % kBlock;
  }
  static FullBlock shared(std::vector<double> values);
  /// For the first value, the first that differs from it, and the first of each block.
  void start_with(double value);
  /// True if that took no memory, because all values are then the same.
  bool repeat(const SampleValues& other, std::size_t count, double offset);

  std::vector<FullBlock> full_;
  std::vector<double> last_;
  double first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace spent::profile
