#include "profile/window.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"

namespace spent::profile {
namespace {

std::optional<double> microseconds_of(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 7> kUnits{
      {{"ns", 1e-3}, {"us", 1}, {"µs", 1}, {"ms", 1e3}, {"min", 60e6}, {"h", 3600e6}, {"s", 1e6}}};
  const auto* unit =
      std::ranges::find_if(kUnits, [&](const auto& each) { return text.ends_with(each.first); });
  if (unit != kUnits.end()) text.remove_suffix(unit->first.size());
  const std::optional<double> number = parse_number(trim(text));
  if (!number) return std::nullopt;
  // Rounded, so that 0.07s is the 70,000 µs at which a sample starts.
  const double time = std::round(*number * (unit == kUnits.end() ? 1e6 : unit->second) * 1e3) / 1e3;
  return std::isfinite(time) ? std::optional(time) : std::nullopt;
}

std::string time_text(double microseconds) {
  if (!std::isfinite(microseconds)) return "";
  const bool is_long = microseconds == 0 || std::abs(microseconds) >= 1e6;
  std::string digits = fmt::format("{:.{}f}", microseconds / (is_long ? 1e6 : 1e3), is_long ? 9 : 6);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits + (is_long ? "s" : "ms");
}

/// An entry that is kept, and how much of it.
struct KeptEntry {
  std::size_t entry;
  double part;
  bool starts_inside;
};

std::vector<KeptEntry> entries_within(const Profile& profile, const Window& window, bool cut_entries) {
  const Metric* clock = cut_entries ? profile.duration_metric() : nullptr;
  const double microseconds = clock == nullptr ? 0 : seconds_in(clock->unit).value_or(0) * 1e6;
  std::vector<KeptEntry> kept;
  for (std::size_t entry = 0; entry < profile.timeline.starts.size(); ++entry) {
    const double start = profile.timeline.starts[entry];
    const double end = clock == nullptr ? start : start + clock->per_sample[entry] * microseconds;
    if (!window.holds(start) && (start >= window.from || end <= window.from)) continue;
    const double inside = std::min(end, window.to) - std::max(start, window.from);
    kept.push_back({entry, end > start ? inside / (end - start) : 1, window.holds(start)});
  }
  return kept;
}

void cut_entries_to(Profile& profile, const std::vector<KeptEntry>& kept, const Window& window) {
  Timeline& timeline = profile.timeline;
  const auto keep = [&]<class Column>(Column& column, const auto& change) {
    if (column.empty()) return;
    Column left;
    std::ranges::for_each(kept,
                          [&](const KeptEntry& each) { left.push_back(change(column[each.entry], each)); });
    column = std::move(left);
  };
  const auto as_it_is = [](auto value, const KeptEntry& /*each*/) { return value; };
  keep(timeline.nodes, as_it_is);
  keep(timeline.tracks, as_it_is);
  keep(timeline.heap_levels, as_it_is);
  keep(timeline.detail_indexes, as_it_is);
  keep(timeline.starts,
       [&](double start, const KeptEntry& /*each*/) { return std::max(start, window.from); });
  for (Metric& metric : profile.metrics) {
    // A count cannot be divided, so it goes by its start.
    keep(metric.per_sample, [counted = metric.unit == unit::kCount](double value, const KeptEntry& each) {
      return !counted ? value * each.part : each.starts_inside ? value : 0;
    });
    metric.self.clear();
    metric.by_track.clear();
    for (std::size_t entry = 0; entry < metric.per_sample.size(); ++entry)
      metric.add(timeline.nodes[entry], metric.per_sample[entry]);
  }
}

Censuses censuses_within(const Censuses& censuses, const Window& window) {
  Censuses kept;
  for (std::size_t census = 0; census < censuses.times.size(); ++census) {
    if (!window.holds(censuses.times[census])) continue;
    for (std::size_t reading = census == 0 ? 0 : censuses.ends[census - 1]; reading < censuses.ends[census];
         ++reading) {
      kept.bands.push_back(censuses.bands[reading]);
      kept.bytes.push_back(censuses.bytes[reading]);
    }
    kept.times.push_back(censuses.times[census]);
    kept.ends.push_back(static_cast<std::uint32_t>(kept.bands.size()));
  }
  return kept;
}

/// The last reading before the window still holds at its start.
void cut_counter(Counter& counter, const Window& window) {
  const auto after = std::ranges::upper_bound(counter.times, window.from) - counter.times.begin();
  const auto end = std::ranges::lower_bound(counter.times, window.to) - counter.times.begin();
  for (std::vector<double>* column : {&counter.times, &counter.values}) {
    column->resize(end);
    column->erase(column->begin(), column->begin() + std::max<std::ptrdiff_t>(after - 1, 0));
  }
  if (after > 0) counter.times.front() = window.from;
}

}  // namespace

Window parse_window(std::string_view text) {
  const std::size_t dots = text.find("..");
  Window window;
  const auto read = [](std::string_view part, double& time) {
    const std::optional<double> given = trim(part).empty() ? time : microseconds_of(trim(part));
    time = given.value_or(0);
    return given.has_value();
  };
  if (dots == std::string_view::npos || !read(text.substr(0, dots), window.from) ||
      !read(text.substr(dots + 2), window.to)) {
    throw UsageError("a window of time is written as 1.5s..4s, ..200ms or 2min.., not " + excerpt(text));
  }
  if (window.to <= window.from) throw UsageError("the window " + excerpt(text) + " must end after it starts");
  return window;
}

std::string window_text(const Window& window) { return time_text(window.from) + ".." + time_text(window.to); }

bool entries_can_be_cut(const Profile& profile) {
  return !profile.timeline.starts.empty() && !profile.timeline.holds_events;
}

void cut_to_window(Profile& profile, const Window& window, bool cut_entries) {
  const bool timed = !profile.timeline.starts.empty();
  const bool censused = !profile.censuses.times.empty();
  if (!timed && !censused) throw Error("this profile holds sums and no times, so it has no window to show");
  profile.censuses = censuses_within(profile.censuses, window);
  const std::string preferred = profile.metric().name;
  std::erase_if(profile.metrics, [&](const Metric& metric) {
    return metric.adding == Adding::peak ? profile.censuses.times.empty()
                                         : !timed || metric.per_sample.empty();
  });
  if (profile.metrics.empty()) throw Error("nothing was measured in the window " + window_text(window));
  const Metric* still = profile.find_metric(preferred);
  profile.default_metric = still == nullptr ? 0 : static_cast<std::size_t>(still - profile.metrics.data());

  const std::vector<KeptEntry> kept = entries_within(profile, window, cut_entries);
  if (kept.empty() && profile.censuses.times.empty())
    profile.warnings.push_back("no sample lies in the window " + window_text(window));
  cut_entries_to(profile, kept, window);
  std::erase_if(profile.timeline.markers, [&](const Marker& marker) { return !window.holds(marker.time); });
  for (Counter& counter : profile.timeline.counters) cut_counter(counter, window);
}

}  // namespace spent::profile
