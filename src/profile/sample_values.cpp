#include "profile/sample_values.h"

#include <algorithm>

namespace spent::profile {

void SampleValues::add_blocks() {
  for (std::size_t first = blocks_.size() * kBlock; first <= size_; first += kBlock) {
    std::vector<double>& block = blocks_.emplace_back();
    if (first > 0) block.reserve(kBlock);  // Not the first, since a file may hold thousands of tiny profiles.
    block.assign(std::min(kBlock, size_ - first), first_);
  }
}

}  // namespace spent::profile
