#include "jobs/sweep.h"

#include <algorithm>
#include <bit>

#include "base/buckets.h"

namespace spent::jobs {
namespace {

template <class Item>
void sort_distinct(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class Item>
std::size_t place_of(const std::vector<Item>& sorted, Item item) {
  return static_cast<std::size_t>(std::ranges::lower_bound(sorted, item) - sorted.begin());
}

}  // namespace

PresentWaits::PresentWaits(std::span<const Stretch> stretches, WaitOf wait) : wait_(wait) {
  for (const Stretch& stretch : stretches) {
    if (const auto seconds = (stretch.job->*wait)()) values_.push_back(*seconds);
  }
  sort_distinct(values_);
  tree_.resize(values_.size() + 1);
}

void PresentWaits::count(const Job& job, int change) {
  const auto seconds = (job.*wait_)();
  if (!seconds) return;
  size_ += change;
  for (std::size_t node = place_of(values_, *seconds) + 1; node < tree_.size(); node += node & -node)
    tree_[node] += change;
}

double PresentWaits::at_rank(std::size_t rank, std::span<const double> others) const {
  std::size_t passed = 0;  // Values that lie below the answer,
  std::size_t below = 0;   // and the jobs that have them.
  for (std::size_t step = std::bit_floor(values_.size()); step > 0; step /= 2) {
    const std::size_t node = passed + step;
    if (node >= tree_.size()) continue;
    const auto others_below =
        static_cast<std::size_t>(std::ranges::upper_bound(others, values_[node - 1]) - others.begin());
    if (below + tree_[node] + others_below > rank) continue;
    passed = node;
    below += tree_[node];
  }
  if (rank - below >= others.size()) return values_[passed];
  return passed < values_.size() ? std::min(values_[passed], others[rank - below]) : others[rank - below];
}

Waits PresentWaits::with(std::span<const double> others) const {
  const std::size_t all = size_ + others.size();
  if (all == 0) return {};
  const auto at = [&](double fraction) {
    const double rank = fraction * static_cast<double>(all - 1);
    const auto whole = static_cast<std::size_t>(rank);
    const double low = at_rank(whole, others);
    return low + (rank - static_cast<double>(whole)) * (at_rank(std::min(whole + 1, all - 1), others) - low);
  };
  return {at(0.5), at(0.95)};
}

void sweep(std::span<const Stretch> stretches, const Tariff& tariff,
           const std::function<void(const Segment&)>& visit) {
  std::vector<std::uint64_t> edges;
  for (const Stretch& stretch : stretches) edges.insert(edges.end(), {stretch.first, stretch.end});
  sort_distinct(edges);
  const std::size_t size = edges.size();
  const auto by_edge = [&](std::uint64_t Stretch::*edge) {
    return Buckets(size, stretches.size(),
                   [&](std::size_t at) { return place_of(edges, stretches[at].*edge); });
  };
  const Buckets starting = by_edge(&Stretch::first);
  const Buckets ending = by_edge(&Stretch::end);

  // A segment tree, since a running sum would keep the rounding errors of jobs that have left.
  std::vector<Usage> tree(2 * size);
  for (const Stretch& stretch : stretches) {
    const Usage usage = Usage::of(*stretch.job, tariff);
    for (std::size_t left = size + place_of(edges, stretch.first),
                     right = size + place_of(edges, stretch.end);
         left < right; left /= 2, right /= 2) {
      if (left % 2 == 1) tree[left++].add(usage, stretch.density);
      if (right % 2 == 1) tree[--right].add(usage, stretch.density);
    }
  }
  for (std::size_t node = 2; node < tree.size(); ++node) tree[node].add(tree[node / 2]);

  PresentWaits waits(stretches, &Job::wait_seconds);
  PresentWaits eligible_waits(stretches, &Job::eligible_wait_seconds);
  for (std::size_t edge = 0; edge + 1 < size; ++edge) {
    for (PresentWaits* present : {&waits, &eligible_waits}) {
      for (const std::uint32_t at : starting[edge]) present->count(*stretches[at].job, 1);
      for (const std::uint32_t at : ending[edge]) present->count(*stretches[at].job, -1);
    }
    if (tree[size + edge].jobs > 0)
      visit({edges[edge], edges[edge + 1], tree[size + edge], waits, eligible_waits});
  }
}

}  // namespace spent::jobs
