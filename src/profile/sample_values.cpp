#include "profile/sample_values.h"

#include <utility>

namespace spent::profile {

SampleValues::FullBlock SampleValues::shared(std::vector<double> values) {
  auto owner = std::make_shared<const std::vector<double>>(std::move(values));
  return {owner->data(), std::move(owner)};
}

void SampleValues::scale(double factor) {
  const auto scaled = [factor](std::vector<double> values) {
    for (double& value : values) value *= factor;
    return values;
  };
  first_ *= factor;
  for (FullBlock& block : full_) block = shared(scaled(*block.owner));
  last_ = scaled(std::move(last_));
}

bool SampleValues::repeat(const SampleValues& other, std::size_t count, double offset) {
  if (other.empty() || count == 0) return true;
  if (!constant() || !other.constant() || (!empty() && first_ != other.first_ + offset)) return false;
  first_ = other.first_ + offset;
  size_ += count;
  return true;
}

void SampleValues::append(const SampleValues& other, double offset) {
  if (empty() && offset == 0) {
    *this = other;
  } else if (offset == 0 && last_.size() == kBlock && !other.constant()) {
    full_.push_back(shared(std::exchange(last_, other.last_)));
    full_.insert(full_.end(), other.full_.begin(), other.full_.end());
    size_ += other.size_;
  } else if (!repeat(other, other.size(), offset)) {
    append_each(other.size(), [&other, offset](std::size_t sample) { return other[sample] + offset; });
  }
}

void SampleValues::append(const SampleValues& other, std::span<const std::uint32_t> places, double offset) {
  if (repeat(other, places.size(), offset)) return;
  while (!places.empty()) {
    const std::size_t first = places.front() / kBlock * kBlock;
    const std::size_t count =
        std::ranges::lower_bound(places.first(std::min(places.size(), kBlock)), first + kBlock) -
        places.begin();
    append_each(count, [values = other.run_from(first), at = places.data(), first,
                        offset](std::size_t index) { return values[at[index] - first] + offset; });
    places = places.subspan(count);
  }
}

void SampleValues::start_with(double value) {
  if (size_ == 0) {
    first_ = value;
    return;
  }
  if (!constant()) full_.push_back(shared(std::exchange(last_, {})));
  if (full_.empty() && size_ >= kBlock) full_.assign(size_ / kBlock, shared(std::vector(kBlock, first_)));
  if (!full_.empty())
    last_.reserve(kBlock);  // Not the first, since a file may hold thousands of tiny profiles.
  last_.assign(size_ % kBlock, first_);
  last_.push_back(value);
}

}  // namespace spent::profile
