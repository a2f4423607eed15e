#include "profile/transfer.h"

namespace spent::profile {

Profile empty_like(const Profile& profile) {
  Profile empty{
      .name = profile.name,
      .info = profile.info,
      .default_metric = profile.default_metric,
      .sample_metric = profile.sample_metric,
      .timeline = {.holds_events = profile.timeline.holds_events, .axis_note = profile.timeline.axis_note},
      .column_unit = profile.column_unit,
      .lines_include_unplaced_callees = profile.lines_include_unplaced_callees,
      .how_to_get_lines = profile.how_to_get_lines,
      .how_to_get_exact = profile.how_to_get_exact};
  for (const Metric& metric : profile.metrics) {
    empty.metrics.push_back({metric.name, metric.unit, metric.adding, metric.accuracy});
  }
  return empty;
}

FileId SymbolMap::operator()(FileId file) { return file.valid() ? to_.add_file(from_[file]) : file; }

FunctionId SymbolMap::operator()(FunctionId function) {
  if (!function.valid()) return function;
  Function copy = from_[function];
  copy.file = (*this)(copy.file);
  return to_.add_function(copy, from_.distinction(function));
}

RangeId SymbolMap::operator()(RangeId range) {
  if (!range.valid()) return range;
  Range copy = from_[range];
  copy.file = (*this)(copy.file);
  return to_.add_range(copy);
}

FrameId SymbolMap::operator()(FrameId frame) {
  if (!frames_[frame].valid()) {
    const Frame& original = from_[frame];
    frames_[frame] = to_.add_frame({(*this)(original.function), (*this)(original.range), original.internal});
  }
  return frames_[frame];
}

void transfer_costs(const Profile& from, const std::vector<NodeId>& destinations, Profile& to) {
  const Timeline& timeline = from.timeline;
  const auto copy_kept = [&](const SampleValues& values, SampleValues& into, double offset = 0) {
    for (std::size_t entry = 0; entry < values.size(); ++entry) {
      if (destinations[timeline.nodes[entry]].valid()) into.push_back(values[entry] + offset);
    }
  };
  for (Metric& metric : to.metrics) {
    const Metric& source = from.metric(metric.name);
    for (std::size_t node = 0; node < destinations.size(); ++node) {
      if (destinations[node].valid()) metric.add(destinations[node], source.self[node]);
    }
    copy_kept(source.per_sample, metric.per_sample);
  }
  for (const NodeId node : timeline.nodes) {
    if (destinations[node].valid()) to.timeline.nodes.push_back(destinations[node]);
  }
  copy_kept(timeline.heap_levels, to.timeline.heap_levels);
  copy_kept(timeline.detail_indexes, to.timeline.detail_indexes,
            static_cast<double>(to.timeline.details.size()));
  to.timeline.details.insert(to.timeline.details.end(), timeline.details.begin(), timeline.details.end());
}

}  // namespace spent::profile
