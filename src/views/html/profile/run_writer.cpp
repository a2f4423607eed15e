#include "views/html/profile/run_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/units.h"
#include "profile/activities.h"
#include "profile/findings.h"
#include "profile/nesting.h"
#include "views/answer.h"
#include "views/html/profile/page_timeline.h"
#include "views/profile/held_view.h"

namespace spent::views::html {
namespace {

using profile::Frame;
using profile::Function;
using profile::NodeId;
using profile::Range;
using profile::TrackCost;

constexpr std::array<std::string_view, 3> kAddingNames{"sum", "self_only", "peak"};
constexpr std::array<std::string_view, 4> kAccuracyNames{"exact", "rounded", "tree_estimated", "estimated"};

/// In the page -1 is "none".
template <class Tag>
double index_of(Id<Tag> id) {
  return id.valid() ? static_cast<double>(id) : -1;
}

/// [[index, value], …] in the order of the indexes, since that of a hash map changes from run to run.
template <class Map>
Value::Array sorted_pairs(const Map& map) {
  std::vector<std::pair<std::size_t, double>> pairs(map.begin(), map.end());
  std::sort(pairs.begin(), pairs.end());
  Value::Array array;
  for (const auto& [index, value] : pairs) array.emplace_back(Value::Array{index, value});
  return array;
}

/// Each sample's value less the rise of the heap (direction 1) or its fall (-1) since the one before.
std::vector<double> beyond_heap_changes(const profile::SampleValues& values,
                                        const profile::SampleValues& levels, int direction) {
  std::vector<double> rest(values.size());
  for (std::size_t sample = 0; sample < rest.size(); ++sample) {
    const double change = sample == 0 ? 0 : direction * (levels[sample] - levels[sample - 1]);
    rest[sample] = values[sample] - (change > 0 ? change : 0);
  }
  return rest;
}

template <class Numbers>
std::size_t count_nonzero(const Numbers& numbers) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < numbers.size(); ++index) count += numbers[index] != 0 ? 1 : 0;
  return count;
}

class RunWriter {
 public:
  RunWriter(Document& document, std::size_t index, const profile::Profile& run)
      : document_(document), json_(document.json()), index_(index), run_(run), timeline_(run) {}

  void write(const EmbeddedSources& sources) {
    json_.begin_object();
    write_header();
    write_functions();
    json_.member("absences", sources.absences(run_.symbols));
    write_ranges(sources);
    write_tree();
    json_.key("metrics").begin_array();
    for (std::size_t metric = 0; metric < run_.metrics.size(); ++metric) write_metric(metric);
    json_.end_array();
    write_tracks();
    write_timeline();
    write_counters();
    write_censuses();
    write_benchmark();
    json_.end_object();
  }

 private:
  /// A column with a number for each item; none if there are no items.
  template <class Items, class Number>
  void column(std::string_view name, const Items& items, Number number) {
    if (items.empty()) return;
    document_.add_column(fmt::format("{}/{}", index_, name), items.size(),
                         [&](std::size_t item) { return number(items[item]); });
  }
  template <class Numbers>
  void column(std::string_view name, const Numbers& numbers) {
    column(name, numbers, [](auto number) { return number; });
  }

  template <class Items, class Text>
  void texts(std::string_view key, const Items& items, Text text) {
    json_.key(key).begin_array();
    for (const auto& item : items) json_.text(text(item));
    json_.end_array();
  }

  void write_header() {
    json_.member("name", run_.name).member("info", run_.info).member("findings", to_value(findings(run_)));
    texts("warnings", run_.warnings, std::identity());
    json_.member("defaultMetric", run_.default_metric);
    json_.member("linesIncludeUnplacedCallees", run_.lines_include_unplaced_callees);
    json_.member("howToGetLines", run_.how_to_get_lines);
  }

  void write_functions() {
    const std::vector<Function>& functions = run_.symbols.functions();
    texts("files", run_.symbols.files(), std::identity());
    texts("names", functions, [](const Function& function) { return function.name; });
    texts("modules", functions, [](const Function& function) { return function.module; });
    texts("kinds", functions, [](const Function& function) { return kind_name(function.kind); });
    column("function.file", functions, [](const Function& function) { return index_of(function.file); });
    column("function.line", functions, [](const Function& function) { return function.line; });
    column("function.library", functions, [](const Function& function) { return function.library; });
    column("file.library", run_.symbols.library_files());

    const std::vector<Frame>& frames = run_.symbols.frames();
    column("frame.function", frames, [](const Frame& frame) { return index_of(frame.function); });
    column("frame.range", frames, [](const Frame& frame) { return index_of(frame.range); });
    column("frame.internal", frames, [](const Frame& frame) { return frame.internal; });
  }

  void write_ranges(const EmbeddedSources& sources) {
    const std::vector<Range>& ranges = run_.symbols.ranges();
    const auto offset = [&](const Range& range, std::uint32_t line, std::uint32_t at) {
      return sources.offset(run_.symbols[range.file], line, at, run_.column_unit);
    };
    column("range.file", ranges, [](const Range& range) { return index_of(range.file); });
    column("range.line", ranges, [](const Range& range) { return range.line; });
    column("range.column", ranges, [](const Range& range) { return range.column; });
    column("range.offset", ranges,
           [&](const Range& range) { return offset(range, range.line, range.column); });
    column("range.endLine", ranges, [](const Range& range) { return range.end_line; });
    column("range.endColumn", ranges, [](const Range& range) { return range.end_column; });
    column("range.endOffset", ranges,
           [&](const Range& range) { return offset(range, range.end_line, range.end_column); });
  }

  void write_tree() {
    std::vector<std::uint32_t> depths{0};
    std::uint32_t depth = 0;
    order_.assign(1, profile::kRoot);
    positions_.assign(run_.tree.size(), 0);
    const auto enter = [&](NodeId node) {
      positions_[node] = static_cast<std::uint32_t>(order_.size());
      order_.push_back(node);
      depths.push_back(++depth);
    };
    walk(run_.tree.parents(), enter, [&](NodeId /*node*/) { --depth; });
    column("node.depth", depths);
    column("node.frame", order_, [&](NodeId node) { return index_of(run_.tree.frame(node)); });
    if (run_.timeline.starts.empty() && !run_.timeline.holds_events) return;
    const std::vector<profile::Activity> activity = activities(run_);
    column("node.activity", order_, [&](NodeId node) { return static_cast<int>(activity[node]); });
  }

  void write_metric(std::size_t index) {
    const profile::Metric& metric = run_.metrics[index];
    json_.begin_object()
        .member("name", metric.name)
        .member("unit", metric.unit)
        .member("total", metric.total());
    json_.member("label", metric.heading()).member("role", role_name(metric.role));
    json_.member("adding", kAddingNames.at(static_cast<std::size_t>(metric.adding)));
    json_.member("accuracy", kAccuracyNames.at(static_cast<std::size_t>(metric.accuracy)));
    column(fmt::format("self.{}", index), order_, [&](NodeId node) { return metric.self[node]; });
    write_samples(index);
    write_track_costs(index);

    const profile::Stated& stated = metric.stated;
    if (!stated.node_totals.empty()) {
      column(fmt::format("total.{}", index), order_, [&](NodeId node) { return stated.node_totals[node]; });
    }
    json_.key("stated").begin_object().member("frameSelves", sorted_pairs(stated.frame_selves));
    json_.member("trackTotals", Value::Array(stated.track_totals.begin(), stated.track_totals.end()));
    json_.member("functionTotals", sorted_pairs(stated.function_totals));
    json_.member("lineTotals", sorted_pairs(stated.line_totals)).key("arcs").begin_array();
    for (const profile::Arc& arc : stated.arcs) {
      json_.value(Value::Array{index_of(arc.caller), index_of(arc.callee), arc.value});
    }
    json_.end_array().end_object().end_object();
  }

  /// What a sample allocated or freed mostly follows from the heap's levels, and would fill a third of a
  /// page. Such a column holds only what is left to say.
  void write_samples(std::size_t index) {
    const profile::SampleValues& values = timeline_.per_sample(index);
    const profile::SampleValues& levels = timeline_.entries().heap_levels;
    const std::string name = fmt::format("sample.{}", index);
    if (run_.metrics[index].unit == unit::kBytes && values.size() == levels.size()) {
      for (const int direction : {1, -1}) {
        const std::vector<double> rest = beyond_heap_changes(values, levels, direction);
        if (2 * count_nonzero(rest) >= count_nonzero(values)) continue;
        json_.member("followsHeap", direction);
        column(name, rest);
        return;
      }
    }
    column(name, values);
  }

  void write_track_costs(std::size_t index) {
    const std::vector<TrackCost>& costs = run_.metrics[index].by_track;
    const std::string table = fmt::format("byTrack.{}", index);
    column(table + ".track", costs, [](const TrackCost& cost) { return index_of(cost.track); });
    column(table + ".node", costs, [&](const TrackCost& cost) { return positions_[cost.node]; });
    column(table + ".value", costs, [](const TrackCost& cost) { return cost.value; });
  }

  /// A page is mailed, so it numbers the hosts and does not name them.
  void write_tracks() {
    std::map<std::string_view, std::size_t> hosts;
    json_.key("tracks").begin_array();
    for (const profile::Track& track : run_.tracks) {
      const Value host =
          track.host.empty() ? Value() : Value(hosts.try_emplace(track.host, hosts.size() + 1).first->second);
      json_.begin_object().member("name", track.name).member("host", host);
      json_.member("rank", track.rank).member("process", track.process).end_object();
    }
    json_.end_array();
  }

  void write_timeline() {
    const profile::Timeline& timeline = timeline_.entries();
    json_.member("holdsEvents", timeline.holds_events).member("axisNote", run_.timeline.axis_note);
    json_.member("thinnedFrom", timeline_.is_thinned() ? Value(run_.timeline.nodes.size()) : Value());
    json_.member("held", held_value(run_));
    json_.member("details", Value::Array(timeline.details.begin(), timeline.details.end()));
    column("sample.node", timeline.nodes, [&](NodeId node) { return positions_[node]; });
    column("sample.start", timeline.starts);
    column("sample.track", timeline.tracks, [](profile::TrackId track) { return index_of(track); });
    column("sample.heap", timeline.heap_levels);
    column("sample.detail", timeline.detail_indexes);
  }

  void write_counters() {
    const std::vector<profile::Counter> counters = timeline_.counters();
    json_.member("countersLeftOut", run_.timeline.counters.size() - counters.size());
    json_.key("counters").begin_array();
    for (std::size_t index = 0; index < counters.size(); ++index) {
      const profile::Counter& counter = counters[index];
      json_.begin_object().member("name", counter.name).member("unit", counter.unit);
      json_.member("level", level_name(counter.level)).member("limit", counter.limit).end_object();
      column(fmt::format("counter.{}.time", index), counter.times);
      column(fmt::format("counter.{}.value", index), counter.values);
    }
    json_.end_array();
  }

  void write_censuses() {
    const profile::Censuses& censuses = run_.censuses;
    column("census.time", censuses.times);
    column("census.end", censuses.ends);
    column("reading.node", censuses.bands, [&](NodeId node) { return positions_[node]; });
    column("reading.bytes", censuses.bytes);
    const std::vector<profile::Marker> markers = timeline_.markers();
    json_.member("markersLeftOut", run_.timeline.markers.size() - markers.size());
    json_.key("markers").begin_array();
    for (const profile::Marker& marker : markers) {
      json_.begin_object().member("time", marker.time).member("text", marker.text);
      json_.member("track", index_of(marker.track)).end_object();
    }
    json_.end_array();
  }

  void write_benchmark() {
    const profile::Benchmark& benchmark = run_.benchmark;
    column("runTimes", benchmark.run_times);
    json_.member("profiledTime", benchmark.profiled_time).member("log", benchmark.log);
    json_.member("failure", benchmark.failure).key("peakMemory").begin_array();
    for (const auto& [space, bytes] : benchmark.peak_memory) json_.value(Value::Array{space, bytes});
    json_.end_array();
  }

  Document& document_;
  JsonWriter& json_;
  std::size_t index_;
  const profile::Profile& run_;
  PageTimeline timeline_;
  std::vector<NodeId> order_;             ///< The nodes in pre-order.
  std::vector<std::uint32_t> positions_;  ///< Of each node in order_.
};

}  // namespace

void write_run(Document& document, std::size_t index, const profile::Profile& run,
               const EmbeddedSources& sources) {
  RunWriter(document, index, run).write(sources);
}

}  // namespace spent::views::html
