#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/buckets.h"
#include "jobs/blocks.h"
#include "jobs/sweep.h"

namespace spent::jobs {

/// One kind of wait. It is sorted into the groups only at the end, since thousands of growing lists are slow.
class GroupWaits {
 public:
  void add(std::uint32_t group, std::optional<double> wait) {
    if (wait) placed_.push_back({group, static_cast<std::uint32_t>(*wait)});
  }
  /// `groups` has the number here of each of the other's.
  void join(const GroupWaits& later, const std::vector<std::uint32_t>& groups) {
    for (std::size_t item = 0; item < later.placed_.size(); ++item)
      placed_.push_back({groups[later.placed_[item].group], later.placed_[item].seconds});
  }
  void sort_into(std::size_t groups) {
    const Blocks<InGroup> placed = std::exchange(placed_, {});
    by_group_.emplace(
        groups, placed.size(), [&](std::size_t item) { return placed[item].group; },
        [&](std::size_t item) { return placed[item].seconds; });
  }

  /// After sort_into(). With those of a segment's jobs, if there is one.
  Waits of_group(std::size_t group, const PresentWaits* others = nullptr) const {
    const auto own = group < by_group_->size() ? (*by_group_)[group] : std::span<const std::uint32_t>();
    if (others == nullptr) return Waits::of({own.begin(), own.end()});
    std::vector<double> seconds(own.begin(), own.end());
    std::ranges::sort(seconds);
    return others->with(seconds);
  }

 private:
  struct InGroup {
    std::uint32_t group;
    std::uint32_t seconds;
  };

  Blocks<InGroup> placed_;
  std::optional<Buckets> by_group_;
};

}  // namespace spent::jobs
