#include "profile/sample_values.h"

#include <algorithm>

namespace spent::profile {

void SampleValues::scale(double factor) {
  first_ *= factor;
  for (std::vector<double>& block : blocks_) {
    for (double& value : block) value *= factor;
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
