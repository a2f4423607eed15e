#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace spent {

/// The items 0 to n - 1, sorted into numbered buckets: the calls that leave each function, say.
class Buckets {
 public:
  /// `stored` may give a number to keep in place of each item.
  template <class BucketOf, class Stored = std::identity>
  Buckets(std::size_t buckets, std::size_t items, BucketOf bucket_of, Stored stored = {})
      : starts_(buckets + 1), items_(items) {
    for (std::size_t item = 0; item < items; ++item) ++starts_[bucket_of(item)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t item = items; item-- > 0;)
      items_[--starts_[bucket_of(item)]] = static_cast<std::uint32_t>(stored(item));
  }

  /// In the items' order.
  std::span<const std::uint32_t> operator[](std::size_t bucket) const {
    return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
  }
  std::size_t size() const { return starts_.size() - 1; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> items_;
};

}  // namespace spent
