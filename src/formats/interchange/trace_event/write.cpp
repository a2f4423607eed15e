#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/json_writer.h"
#include "base/units.h"
#include "formats/interchange/trace_event/trace_event.h"
#include "formats/interchange/writing.h"
#include "profile/nesting.h"
#include "profile/timeline.h"
#include "profile/tracks.h"

namespace spent::formats::trace_event {
namespace {

using profile::kRoot;
using profile::NodeId;

double to_nanosecond(double microseconds) { return std::round(microseconds * 1e3) / 1e3; }

class TraceWriter {
 public:
  explicit TraceWriter(Exporting& exporting)
      : exporting_(exporting),
        profile_(exporting.profile),
        stacks_(profile_),
        names_(distinct_names(profile_.symbols)),
        json_(exporting.out),
        lanes_(track_count(profile_)),
        scale_(seconds_in(exporting.metric.unit).value_or(1e-6) * 1e6) {}

  void write() {
    json_.begin_object().member("otherData",
                                Value::Object{{"creator", "spent"}, {"title", exporting_.title}});
    json_.key("traceEvents").begin_array();
    const profile::Metric& metric = exporting_.metric;
    if (!exporting_.sort && &metric == profile_.duration_metric() && metric.by_track.empty()) {
      write_in_time_order();
    } else {
      write_merged();
    }
    for (Lane& lane : lanes_) move_to(lane, kRoot, lane.end);
    json_.end_array().end_object().end_line();
  }

 private:
  struct Lane {
    double process = 1;
    double thread = 1;
    std::vector<NodeId> open;  ///< Outermost first.
    double end = 0;
  };

  JsonWriter& begin_event(const char* phase, const Lane& lane, double time) {
    json_.begin_object().key("ph").text(phase).key("pid").number(lane.process).key("tid").number(lane.thread);
    return json_.key("ts").number(to_nanosecond(time));
  }

  /// Ends and begins what it takes to get from the open stack to this one.
  void move_to(Lane& lane, NodeId stack, double time) {
    std::vector<NodeId> missing;
    // Callers have lower numbers than their callees, so the open stack is sorted.
    for (; stack != kRoot && !std::ranges::binary_search(lane.open, stack);
         stack = stacks_.tree.parent(stack))
      missing.push_back(stack);
    for (; !lane.open.empty() && lane.open.back() != stack; lane.open.pop_back())
      begin_event("E", lane, time).end_object();
    for (auto node = missing.rbegin(); node != missing.rend(); ++node) {
      const profile::FunctionId function = stacks_.function(*node);
      begin_event("B", lane, time).key("name").text(names_[function]);
      json_.key("cat").text(profile_.symbols[function].module).end_object();
      lane.open.push_back(*node);
    }
  }

  /// A track's entries may overlap a little. The later one then moves, so that none loses time.
  void add(Lane& lane, NodeId stack, double start, double length) {
    if (!(length > 0)) return;
    if (to_nanosecond(start) > to_nanosecond(lane.end)) move_to(lane, kRoot, lane.end);
    start = std::max(start, lane.end);
    lane.end = start + length;
    // An event is a call of its own, even straight after one like it.
    if (profile_.timeline.holds_events && stack != kRoot) move_to(lane, stacks_.tree.parent(stack), start);
    move_to(lane, stack, start);
    if (stack != kRoot) return;
    begin_event("B", lane, start).member("name", kNoFunction).end_object();
    begin_event("E", lane, lane.end).end_object();
  }

  void name_lanes() {
    std::map<std::tuple<std::uint32_t, std::string_view, std::optional<std::int64_t>>, std::size_t> processes;
    for (std::size_t index = 0; index < profile_.tracks.size(); ++index) {
      const profile::Track& track = profile_.tracks[index];
      const auto process =
          processes.try_emplace({track.part, track.host, track.process}, processes.size() + 1);
      lanes_[index] = {static_cast<double>(process.first->second), static_cast<double>(index + 1)};
      begin_event("M", lanes_[index], 0).member("name", "thread_name");
      json_.member("args", Value::Object{{"name", track.name}}).end_object();
    }
  }

  void write_in_time_order() {
    const profile::Timeline& timeline = profile_.timeline;
    name_lanes();
    const profile::SampleValues starts = entry_starts(profile_);
    for (std::size_t entry = 0; entry < timeline.nodes.size(); ++entry) {
      add(lanes_[timeline.track(entry)], stacks_.nodes[timeline.nodes[entry]], starts[entry],
          exporting_.metric.per_sample[entry] * scale_);
    }
    const auto lane_of = [&](profile::TrackId track) -> const Lane& {
      return lanes_[track.valid() ? track : 0U];
    };
    for (const profile::Marker& marker : timeline.markers) {
      begin_event("i", lane_of(marker.track), marker.time).member("name", marker.text);
      json_.member("s", marker.track.valid() ? "t" : "g").end_object();
    }
    for (const profile::Counter& counter : timeline.counters) {
      for (std::size_t reading = 0; reading < counter.times.size(); ++reading) {
        if (std::isnan(counter.values[reading])) continue;
        begin_event("C", lane_of(counter.track), counter.times[reading]).member("name", counter.name);
        json_.member("args", Value::Object{{"value", counter.values[reading]}}).end_object();
      }
    }
  }

  void write_merged() {
    const profile::Metric& metric = exporting_.metric;
    if (!seconds_in(metric.unit))
      warn(exporting_, fmt::format("a trace holds only times, so each unit of {} is written as a microsecond",
                                   metric.name));
    const std::vector<double> self = stacks_.self_costs(metric);
    const auto add_node = [&](NodeId node) { add(lanes_.front(), node, 0, self[node] * scale_); };
    add_node(kRoot);
    profile::walk(stacks_.tree.parents(), add_node, [](NodeId) {});
  }

  Exporting& exporting_;
  const profile::Profile& profile_;
  FunctionTree stacks_;
  std::vector<std::string> names_;
  JsonWriter json_;
  std::vector<Lane> lanes_;
  double scale_;  ///< Microseconds in the metric's unit.
};

}  // namespace

void write(Exporting& exporting) {
  warn_if_sums_mislead(exporting, exporting.metric);
  warn_if_negative(exporting, exporting.metric);
  TraceWriter(exporting).write();
}

}  // namespace spent::formats::trace_event
