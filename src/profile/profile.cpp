#include "profile/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <array>
#include "base/depth.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/activities.h"
#include "profile/bands.h"
#include "profile/libraries.h"

namespace spent::profile {
namespace {

void check_depth(const StackTree& tree) {
  if (tree.size() <= limits::kDepth) return;
  std::vector<std::uint32_t> depths(tree.size());
  for (std::size_t node = 1; node < tree.size(); ++node) {
    depths[node] = depths[tree.parent(NodeId(node))] + 1;
    if (depths[node] > limits::kDepth) throw Error(deep_stack_refusal());
  }
}

void fit_columns(Profile& profile) {
  const std::size_t nodes = profile.tree.size();
  profile.tree.trim();
  for (Metric& metric : profile.metrics) {
    fit(metric.self, nodes);
    if (!metric.stated.node_totals.empty()) fit(metric.stated.node_totals, nodes);
  }
  if (!profile.node_numbers.empty()) fit(profile.node_numbers, nodes);
}

void take_peaks(const Profile& profile, Metric& metric, unsigned threads) {
  HeapPeaks peaks = heap_peaks(profile, threads);
  metric.self = std::move(peaks.of_node);
  metric.stated.total = peaks.whole;
}

void finish_tracks(Profile& profile) {
  const std::vector<Track>& tracks = profile.tracks;
  if (tracks.size() < 2) {
    profile.timeline.tracks = std::vector<TrackId>();
    for (Metric& metric : profile.metrics) metric.by_track = std::vector<TrackCost>();
  } else if (profile.timeline.tracks.size() != profile.timeline.nodes.size()) {
    throw std::logic_error("a reader gave only some entries of the timeline a track");
  }
  const auto in_first_group = [&](const Track& track) { return track.group == tracks.front().group; };
  if (profile.name.empty() && !tracks.empty() && std::ranges::all_of(tracks, in_first_group))
    profile.name = tracks.front().group;
}

}  // namespace

std::string_view level_name(Level level) {
  constexpr std::array kNames{"other",   "busy_cores", "held_cores", "queued_threads", "memory",
                              "reading", "writing",    "gpu_use",    "gpu_memory"};
  return kNames[static_cast<std::size_t>(level)];
}

std::size_t Profile::add_metric(std::string metric_name, std::string_view unit, Role role, Adding adding) {
  metrics.push_back(
      {.name = std::move(metric_name), .unit = std::string(unit), .role = role, .adding = adding});
  return metrics.size() - 1;
}

void Profile::add_time_metric(std::size_t samples, double interval_microseconds) {
  fit_columns(*this);  // So that the new column takes the place of their slack.
  default_metric = add_metric("time", unit::kMicroseconds, Role::time);
  Metric& time = metrics.back();
  time.self = metrics[samples].self;
  time.per_sample = metrics[samples].per_sample;
  time.by_track = metrics[samples].by_track;
  time.scale(interval_microseconds);
}

void Profile::remove_metrics(bool (*unwanted)(const Metric& metric)) {
  const std::string default_name = metric().name;
  std::erase_if(metrics, unwanted);
  const Metric* kept = find_metric(default_name);
  default_metric = kept == nullptr ? 0 : static_cast<std::size_t>(kept - metrics.data());
}

TrackId Profile::add_track(Track track) {
  tracks.push_back(std::move(track));
  return TrackId(tracks.size() - 1);
}

void Profile::keep_only_table(Grouping grouping) {
  only_table = grouping;
  for (Metric& each : metrics) each.table.selves.resize(symbols.frames().size());
}

void Profile::require_stacks() const {
  if (only_table) throw std::logic_error("this profile was read for one table, without its stacks");
}

void Profile::finish(unsigned threads) {
  check_depth(tree);
  if (metrics.empty()) throw Error("the profile measures nothing: it has no metric");
  fit_columns(*this);
  for (Metric& each : metrics) {
    if (each.adding == Adding::peak) take_peaks(*this, each, threads);
  }
  if (!symbols.is_part()) mark_wait_loops(symbols);  // A part has the kinds of the whole.
  mark_libraries(symbols);
  finish_tracks(*this);
}

const Metric* Profile::find_metric(std::string_view metric_name) const {
  const auto found = std::ranges::find(metrics, metric_name, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

const Metric& Profile::metric(std::string_view metric_name) const {
  if (metric_name.empty()) return metrics[default_metric];
  if (const Metric* found = find_metric(metric_name)) return *found;
  throw UsageError(
      fmt::format("this profile has no metric {}; it has {}", excerpt(metric_name), metric_names()));
}

const Metric* Profile::metric_with(Role role) const {
  const auto fits = [&](const Metric& each) { return each.role == role && each.unit != unit::kPercent; };
  if (fits(metric())) return &metric();
  const auto found = std::ranges::find_if(metrics, fits);
  return found == metrics.end() ? nullptr : &*found;
}

const Metric* Profile::duration_metric() const {
  const auto found = std::ranges::find_if(
      metrics, [](const Metric& each) { return each.is_time() && !each.per_sample.empty(); });
  return found == metrics.end() ? nullptr : &*found;
}

std::string Profile::metric_names() const {
  std::string names;
  for (const Metric& each : metrics) names.append(names.empty() ? "" : ", ").append(each.name);
  return names;
}

void prefer_first_with_cost(Runs& runs) {
  const auto found =
      std::ranges::find_if(runs.profiles, [](const Profile& run) { return run.metric().total() != 0; });
  runs.preferred = found == runs.profiles.end() ? 0 : found - runs.profiles.begin();
}

}  // namespace spent::profile
