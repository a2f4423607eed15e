#include "profile/track_loads.h"

#include <algorithm>
#include <bit>

#include "base/keyed_sums.h"
#include "base/threads.h"
#include "base/units.h"
#include "profile/activities.h"
#include "profile/timeline.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

void widen(Window& window, double from, double to) {
  window = {std::min(window.from, from), std::max(window.to, to)};
}

}  // namespace

void TrackLoads::for_each_entry(std::size_t block, auto visit, std::size_t step) const {
  static constexpr TrackId kOnlyTrack(0);
  const Timeline& timeline = profile_.timeline;
  const double half = microseconds_ / 2;
  const std::size_t end = std::min(starts_.size(), (block + 1) * block_size_);
  for (std::size_t first = block * block_size_; first < end; first += SampleValues::kBlock) {
    const SampleRun<double> starts = starts_.run_from(first);
    const SampleRun<double> lengths = clock_->per_sample.run_from(first);
    const SampleRun tracks(timeline.tracks.empty() ? &kOnlyTrack : &timeline.tracks[first],
                           timeline.tracks.empty());
    const NodeId* nodes = &timeline.nodes[first];
    for (std::size_t at = 0, count = std::min(end - first, SampleValues::kBlock); at < count; at += step) {
      const double length = (lengths[at] + std::abs(lengths[at])) * half;  // A negative one counts as 0.
      visit(first + at, starts[at], TrackCost{tracks[at], nodes[at], length});
    }
  }
}

void TrackLoads::divide(const Grid& grid, std::size_t first, std::size_t end, auto whole, auto part) const {
  if (first == end) return;
  const Window sight{grid.start(first), grid.start(end)};
  const auto slice_of = [&](double time) { return std::clamp(grid.slice_of(time), first, end - 1); };
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    const Window& span = blocks_[block].span;
    if (!(span.to > sight.from && span.from < sight.to)) continue;
    std::size_t slice = slice_of(span.from);
    Window within{grid.start(slice), grid.start(slice + 1)};
    if (span.from >= within.from && span.to <= within.to) {
      whole(block, slice);
      continue;
    }
    for_each_entry(block, [&](std::size_t entry, double start, TrackCost cost) {
      const double stop = start + cost.value;
      // Most entries lie in the slice of the one before.
      if (start >= within.from && stop <= within.to) return part(entry, slice, cost);
      if (!(stop > sight.from && start < sight.to)) return;
      for (slice = slice_of(start);; ++slice) {
        within = {grid.start(slice), grid.start(slice + 1)};
        cost.value = std::min(stop, within.to) - std::max(start, within.from);
        if (cost.value >= 1e-9 * grid.width()) part(entry, slice, cost);
        if (stop <= within.to || slice + 1 == end) break;
      }
    });
  }
}

TrackLoads::TrackLoads(const Profile& profile, unsigned threads)
    : profile_(profile),
      clock_(profile.duration_metric()),
      microseconds_(clock_ == nullptr ? 0 : seconds_in(clock_->unit).value_or(0) * 1e6),
      starts_(entry_starts(profile)),
      tracks_(track_count(profile)),
      // A power of two, so that it is a part of a block of values or some whole ones.
      block_size_(std::bit_ceil(std::max<std::size_t>(128, 64 * tracks_))),
      threads_(threads_worth(starts_.size(), threads)) {
  if (clock_ == nullptr) return;
  is_busy_.resize(profile.tree.size());
  std::ranges::transform(activities(profile), is_busy_.begin(), [](Activity activity) {
    return activity == Activity::spinning || activity == Activity::idle ? 0 : 1;
  });
  blocks_.resize((starts_.size() + block_size_ - 1) / block_size_);
  busy_.resize(blocks_.size() * tracks_);
  in_parts(blocks_.size(), threads_, [&](std::size_t first, std::size_t end) { sum_blocks(first, end); });
  for (const Block& block : blocks_) widen(extent_, block.span.from, block.span.to);
}

void TrackLoads::sum_blocks(std::size_t first, std::size_t end) {
  const SampleValues& levels = profile_.timeline.heap_levels;
  const std::uint8_t* is_busy = is_busy_.data();
  KeyedSums busy(tracks_);
  for (std::size_t block = first; block < end; ++block) {
    Window span{INFINITY, -INFINITY};
    if (has_equal_samples()) {
      std::size_t count = 0;
      for_each_entry(block, [&](std::size_t /*entry*/, double start, const TrackCost& cost) {
        widen(span, start, start);
        count += is_busy[cost.node];
      });
      const double length = std::max(0.0, clock_->per_sample[0] * microseconds_);
      span.to += length;
      busy.add(0, static_cast<double>(count) * length, 0);
    } else {
      for_each_entry(block, [&](std::size_t entry, double start, const TrackCost& cost) {
        widen(span, start, start + cost.value);
        busy.add(cost.track, cost.value * is_busy[cost.node], entry);
      });
    }
    for (std::size_t track = 0; track < tracks_; ++track) busy_[block * tracks_ + track] = busy.take(track);
    double highest = -1;
    if (!levels.empty()) {
      for_each_entry(block, [&](std::size_t entry, double /*start*/, const TrackCost& cost) {
        if (cost.value > 0) highest = std::max(highest, levels[entry]);
      });
    }
    blocks_[block] = {span, highest};
  }
}

std::vector<std::vector<double>> TrackLoads::working_shares(const Grid& grid) const {
  std::vector shares(tracks_, std::vector<double>(grid.size()));
  divide(
      grid, 0, grid.size(),
      [&](std::size_t block, std::size_t slice) {
        for (std::size_t track = 0; track < tracks_; ++track)
          shares[track][slice] += busy_[block * tracks_ + track];
      },
      [&](std::size_t /*entry*/, std::size_t slice, const TrackCost& cost) {
        shares[cost.track][slice] += cost.value * is_busy_[cost.node];
      });
  for (std::vector<double>& track : shares) {
    for (double& share : track) share /= grid.width();
  }
  return shares;
}

std::vector<double> TrackLoads::heap_levels(const Grid& grid) const {
  const SampleValues& all = profile_.timeline.heap_levels;
  std::vector<double> levels(grid.size(), -1);
  divide(
      grid, 0, all.empty() ? 0 : grid.size(),
      [&](std::size_t block, std::size_t slice) {
        levels[slice] = std::max(levels[slice], blocks_[block].heap_level);
      },
      [&](std::size_t entry, std::size_t slice, const TrackCost& cost) {
        if (all[entry] > levels[slice] && cost.value > 0) levels[slice] = all[entry];
      });
  std::ranges::replace(levels, -1, NAN);
  return levels;
}

std::vector<NodeId> TrackLoads::longest_stacks(TrackId track, const Grid& grid) const {
  constexpr unsigned kMostThreads = 4;  // Each has a tally for every stack.
  constexpr double kSamplesThatDecide = 256;
  constexpr double kLongestStep = 16;
  // A track's entries are in order, so a stack needs a time for only the slice that it was last seen in.
  struct Tally {
    double time = 0;
    std::size_t slice = 0;
  };
  std::vector<NodeId> longest(grid.size());
  if (empty()) return longest;
  const bool may_skip = has_equal_samples();
  in_parts(
      grid.size(), may_skip ? 1 : std::min(threads_, kMostThreads), [&](std::size_t first, std::size_t end) {
        std::vector<Tally> tallies(profile_.tree.size());
        const auto add = [track, of_node = tallies.data(), leaders = longest.data()](
                             std::size_t /*entry*/, std::size_t slice, const TrackCost& cost) {
          if (cost.track != track || cost.value == 0) return;
          Tally& tally = of_node[cost.node];
          tally = {tally.time * static_cast<int>(tally.slice == slice) + cost.value, slice};
          if (NodeId& leader = leaders[slice]; !leader.valid() || tally.time > of_node[leader].time)
            leader = cost.node;
        };
        const auto add_block = [&](std::size_t block, std::size_t slice) {
          const Window& span = blocks_[block].span;
          const double in_slice =
              static_cast<double>(block_size_) * grid.width() / std::max(span.to - span.from, 1.0);
          // Odd, so that a program that alternates between two stacks is seen in both.
          const std::size_t step =
              may_skip ? static_cast<std::size_t>(std::min(in_slice / kSamplesThatDecide, kLongestStep)) | 1
                       : 1;
          for_each_entry(
              block,
              [add, slice, weight = static_cast<double>(step)](std::size_t entry, double /*start*/,
                                                               TrackCost cost) {
                cost.value *= weight;
                add(entry, slice, cost);
              },
              step);
        };
        divide(grid, first, end, add_block, add);
      });
  return longest;
}

}  // namespace spent::profile
