#include "views/html/profile/page_timeline.h"

#include <algorithm>
#include <cmath>

#include "profile/over_time.h"

namespace spent::views::html {
namespace {

constexpr double kBytesOfEntries = 7e6;
constexpr std::size_t kMostCounters = 200;
constexpr std::size_t kReadingsOfAllCounters = 50'000;
constexpr std::size_t kMostMarkers = 5000;

/// What a value of the column takes in a page if it does not compress, Base64 included.
double bytes_a_value(const profile::SampleValues& values) {
  if (values.empty()) return 0;
  if (values.constant()) return 1;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] != std::floor(values[index])) return 11;
  }
  return 4;
}

std::size_t most_entries(const profile::Profile& run) {
  const profile::Timeline& timeline = run.timeline;
  double bytes = timeline.tracks.empty() ? 3 : 6;
  for (const auto* column : {&timeline.starts, &timeline.heap_levels, &timeline.detail_indexes})
    bytes += bytes_a_value(*column);
  for (const profile::Metric& metric : run.metrics) bytes += bytes_a_value(metric.per_sample);
  return static_cast<std::size_t>(kBytesOfEntries / bytes);
}

}  // namespace

PageTimeline::PageTimeline(const profile::Profile& run) : run_(run) {
  if (const std::size_t most = most_entries(run); run.timeline.nodes.size() > most)
    thinned_ = thinned_entries(run, most);
}

std::vector<profile::Counter> PageTimeline::counters() const {
  const std::size_t count = std::min(run_.timeline.counters.size(), kMostCounters);
  if (count == 0 || run_.duration_metric() == nullptr) return {};
  const double end = timeline_end(run_);
  std::vector<profile::Counter> kept(count);
  for (std::size_t index = 0; index < count; ++index)
    kept[index] = thinned_counter(run_.timeline.counters[index], end, kReadingsOfAllCounters / count);
  return kept;
}

std::vector<profile::Marker> PageTimeline::markers() const {
  const std::vector<profile::Marker>& all = run_.timeline.markers;
  std::vector<profile::Marker> kept(std::min(all.size(), kMostMarkers));
  for (std::size_t index = 0; index < kept.size(); ++index)
    kept[index] = all[index * all.size() / kept.size()];
  return kept;
}

}  // namespace spent::views::html
