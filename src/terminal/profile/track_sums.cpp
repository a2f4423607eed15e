#include "terminal/profile/track_sums.h"

#include <algorithm>

#include "base/threads.h"
#include "base/units.h"
#include "profile/activities.h"
#include "profile/timeline.h"
#include "profile/tracks.h"

namespace spent::terminal {

using profile::Window;

void TrackSums::for_each_entry(std::size_t block, auto visit) const {
  const profile::Timeline& timeline = profile_.timeline;
  const profile::SampleValues& starts = implied_starts_.empty() ? timeline.starts : implied_starts_;
  const std::size_t end = std::min(starts.size(), (block + 1) * block_size_);
  for (std::size_t entry = block * block_size_; entry < end; ++entry) {
    const double length = clock_->per_sample[entry] * microseconds_;
    const profile::NodeId node = timeline.nodes[entry];
    visit(timeline.track(entry), Window{starts[entry], starts[entry] + length},
          TrackWork{length * busy_shares_[node], node, length,
                    timeline.heap_levels.empty() ? NAN : timeline.heap_levels[entry]});
  }
}

TrackSums::TrackSums(const profile::Profile& profile, unsigned threads)
    : profile_(profile),
      clock_(profile.duration_metric()),
      microseconds_(clock_ == nullptr ? 0 : seconds_in(clock_->unit).value_or(0) * 1e6),
      implied_starts_(profile.timeline.starts.empty() ? entry_starts(profile) : profile::SampleValues()),
      block_size_(std::max<std::size_t>(256, 64 * track_count(profile))) {
  if (clock_ == nullptr) return;
  for (const profile::Activity activity : activities(profile))
    busy_shares_.push_back(
        activity == profile::Activity::spinning || activity == profile::Activity::idle ? 0 : 1);
  const auto widen = [](Window& window, const Window& by) {
    window = {std::min(window.from, by.from), std::max(window.to, by.to)};
  };
  blocks_.resize((clock_->per_sample.size() + block_size_ - 1) / block_size_);
  in_batches(blocks_.size(), 64, threads, [&](std::size_t block) {
    Window span{INFINITY, -INFINITY};
    std::vector<TrackWork> tracks(track_count(profile));
    for_each_entry(block, [&](profile::TrackId track, const Window& when, const TrackWork& work) {
      widen(span, when);
      if (when.from < when.to) tracks[track].add(work);
    });
    blocks_[block] = {span, std::move(tracks)};
  });
  for (const Block& block : blocks_) widen(extent_, block.span);
}

std::vector<TrackWork> TrackSums::within(const profile::Grid& grid) const {
  std::vector<TrackWork> cells(track_count(profile_) * grid.size());
  const Window sight{grid.start(0), grid.start(grid.size())};
  const auto add_entry = [&](profile::TrackId track, const Window& when, const TrackWork& work) {
    const double from = std::max(when.from, sight.from);
    const double to = std::min(when.to, sight.to);
    if (!(from < to)) return;
    grid.divide(from, to, [&](std::size_t slice, double fraction) {
      const double part = fraction * (to - from);
      if (part >= 1e-9 * grid.width())
        cells[track * grid.size() + slice].add(work, part / (when.to - when.from));
    });
  };
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    const auto& [span, tracks] = blocks_[index];
    if (span.to <= sight.from || span.from >= sight.to) continue;
    const std::size_t slice = grid.slice_of(span.from);
    if (span.from < grid.start(slice) || span.to > grid.start(slice + 1)) {
      for_each_entry(index, add_entry);
      continue;
    }
    for (std::size_t track = 0; track < tracks.size(); ++track)
      cells[track * grid.size() + slice].add(tracks[track]);
  }
  return cells;
}

}  // namespace spent::terminal
