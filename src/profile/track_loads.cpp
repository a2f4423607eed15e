#include "profile/track_loads.h"

#include <algorithm>

#include "base/keyed_sums.h"
#include "base/threads.h"
#include "base/units.h"
#include "profile/activities.h"
#include "profile/timeline.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

constexpr std::size_t kBlockEntries = 256;
static_assert(SampleValues::kBlock % kBlockEntries == 0);
constexpr unsigned kMostThreads = 4;  // Each has sums of its own.

void widen(Window& window, double from, double to) {
  window = {std::min(window.from, from), std::max(window.to, to)};
}

}  // namespace

void TrackLoads::for_each_entry(std::size_t block, auto visit) const {
  static constexpr TrackId kOnlyTrack(0);
  const Timeline& timeline = profile_.timeline;
  const double half = microseconds_ / 2;
  const std::size_t first = block * kBlockEntries;
  const SampleRun<double> starts = starts_.run_from(first);
  const SampleRun<double> lengths = clock_->per_sample.run_from(first);
  const SampleRun tracks(timeline.tracks.empty() ? &kOnlyTrack : &timeline.tracks[first],
                         timeline.tracks.empty());
  const NodeId* nodes = &timeline.nodes[first];
  // A negative length counts as 0.
  for (std::size_t at = 0, count = std::min(starts_.size() - first, kBlockEntries); at < count; ++at)
    visit(first + at, starts[at],
          TrackCost{tracks[at], nodes[at], (lengths[at] + std::abs(lengths[at])) * half});
}

void TrackLoads::divide(const Grid& grid, auto work) const {
  in_parts(grid.size(), threads_, [&](std::size_t first, std::size_t end) {
    const Window sight{grid.start(first), grid.start(end)};
    const auto slice_of = [&](double time) { return std::clamp(grid.slice_of(time), first, end - 1); };
    if (first == end) return;
    work([&](auto visit) {
      for (std::size_t block = 0; block < blocks_.size(); ++block) {
        const Window& span = blocks_[block];
        if (!(span.to > sight.from && span.from < sight.to)) continue;
        std::size_t slice = slice_of(span.from);
        Window within{grid.start(slice), grid.start(slice + 1)};
        if (span.from >= within.from && span.to <= within.to) {
          for_each_entry(block, [visit, slice](std::size_t entry, double /*start*/, const TrackCost& cost) {
            visit(entry, slice, cost);
          });
          continue;
        }
        for_each_entry(block, [&](std::size_t entry, double start, TrackCost cost) {
          const double stop = start + cost.value;
          // Most entries lie in the slice of the one before.
          if (start >= within.from && stop <= within.to) return visit(entry, slice, cost);
          if (!(stop > sight.from && start < sight.to)) return;
          for (slice = slice_of(start);; ++slice) {
            within = {grid.start(slice), grid.start(slice + 1)};
            cost.value = std::min(stop, within.to) - std::max(start, within.from);
            if (cost.value >= 1e-9 * grid.width()) visit(entry, slice, cost);
            if (stop <= within.to || slice + 1 == end) break;
          }
        });
      }
    });
  });
}

TrackLoads::TrackLoads(const Profile& profile, unsigned threads)
    : profile_(profile),
      clock_(profile.duration_metric()),
      microseconds_(clock_ == nullptr ? 0 : seconds_in(clock_->unit).value_or(0) * 1e6),
      starts_(entry_starts(profile)),
      threads_(threads_worth(starts_.size(), std::min(threads, kMostThreads))) {
  if (clock_ == nullptr) return;
  busy_shares_.resize(profile.tree.size());
  std::ranges::transform(activities(profile), busy_shares_.begin(), [](Activity activity) {
    return activity == Activity::spinning || activity == Activity::idle ? 0 : 1;
  });
  blocks_.resize((starts_.size() + kBlockEntries - 1) / kBlockEntries);
  in_batches(blocks_.size(), 64, threads_, [&](std::size_t block) {
    Window span{INFINITY, -INFINITY};
    for_each_entry(block, [&](std::size_t /*entry*/, double start, const TrackCost& cost) {
      widen(span, start, start + cost.value);
    });
    blocks_[block] = span;
  });
  for (const Window& span : blocks_) widen(extent_, span.from, span.to);
}

std::vector<std::vector<double>> TrackLoads::working_shares(const Grid& grid) const {
  const std::size_t tracks = track_count(profile_);
  KeyedSums busy(grid.size() * tracks);
  divide(grid, [&](auto visit_pieces) {
    visit_pieces([&busy, tracks, shares = busy_shares_.data()](std::size_t entry, std::size_t slice,
                                                               const TrackCost& cost) {
      busy.add(slice * tracks + cost.track, cost.value * shares[cost.node], entry);
    });
  });
  std::vector shares(tracks, std::vector<double>(grid.size()));
  for (std::size_t key = 0; key < busy.size(); ++key)
    shares[key % tracks][key / tracks] = busy[key] / grid.width();
  return shares;
}

std::vector<double> TrackLoads::heap_levels(const Grid& grid) const {
  std::vector<double> levels(grid.size(), -1);
  if (const SampleValues& all = profile_.timeline.heap_levels; !all.empty()) {
    divide(grid, [&](auto visit_pieces) {
      visit_pieces([&](std::size_t entry, std::size_t slice, const TrackCost& cost) {
        if (all[entry] > levels[slice] && cost.value > 0) levels[slice] = all[entry];
      });
    });
  }
  std::ranges::replace(levels, -1, NAN);
  return levels;
}

std::vector<NodeId> TrackLoads::longest_stacks(TrackId track, const Grid& grid) const {
  // A track's entries are in order, so a stack needs a time for only the slice that it was last seen in.
  struct Tally {
    double time = 0;
    std::size_t slice = 0;
  };
  std::vector<NodeId> longest(grid.size());
  divide(grid, [&](auto visit_pieces) {
    std::vector<Tally> tallies(profile_.tree.size());
    visit_pieces([&, track, of_node = tallies.data()](std::size_t /*entry*/, std::size_t slice,
                                                      const TrackCost& cost) {
      if (cost.track != track || cost.value == 0) return;
      Tally& tally = of_node[cost.node];
      if (tally.slice != slice) tally = {0, slice};
      tally.time += cost.value;
      if (NodeId& leader = longest[slice]; !leader.valid() || tally.time > of_node[leader].time) [[unlikely]]
        leader = cost.node;
    });
  });
  return longest;
}

}  // namespace spent::profile
