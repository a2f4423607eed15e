#include "profile/sample_values.h"

#include <algorithm>

namespace spent::profile {

void SampleValues::scale(double factor) {
  first_ *= factor;
  for (std::vector<double>& block : blocks_) {
    for (double& value : block) value *= factor;
  }
}

void SampleValues::append(const SampleValues& other, std::span<const std::uint32_t> places, double offset) {
  if (other.empty()) return;
  while (!places.empty()) {
    push_back(other[places.front()] + offset);
    places = places.subspan(1);
    if (constant() && other.constant()) {
      size_ += places.size();
      return;
    }
    if (constant() || other.constant()) continue;
    // The rest of the block is filled at once.
    std::vector<double>& block = blocks_.back();
    const std::size_t count = std::min(places.size(), kBlock - block.size());
    block.resize(block.size() + count);
    std::ranges::transform(
        places.first(count), block.end() - static_cast<std::ptrdiff_t>(count),
        [&, offset](std::uint32_t place) { return other.blocks_[place / kBlock][place % kBlock] + offset; });
    places = places.subspan(count);
    size_ += count;
  }
}

void SampleValues::start_with(double value) {
  if (size_ == 0) {
    first_ = value;
    return;
  }
  for (std::size_t first = blocks_.size() * kBlock; first <= size_; first += kBlock) {
    std::vector<double>& block = blocks_.emplace_back();
    if (first > 0) block.reserve(kBlock);  // Not the first, since a file may hold thousands of tiny profiles.
    block.assign(std::min(kBlock, size_ - first), first_);
  }
  blocks_.back().push_back(value);
}

}  // namespace spent::profile
