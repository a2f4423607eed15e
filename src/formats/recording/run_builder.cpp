#include "formats/recording/run_builder.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "formats/interchange/limits.h"
#include "profile/activities.h"
#include "profile/timeline.h"

namespace spent::formats::recording {
namespace {

using profile::FrameId;
using profile::Metric;
using profile::NodeId;
using profile::Profile;

std::string_view looked_up(const Names& names, std::string_view name, std::string_view otherwise) {
  const auto found = names.empty() ? names.end() : names.find(std::string(name));
  return found == names.end() ? otherwise : found->second;
}

/// The frame in `to`, with its source under one name, and with the package that the recorder got from R.
FrameId renamed(const profile::Symbols& from, profile::Frame frame, const Names& aliases,
                const Names& modules, profile::Symbols& to) {
  const auto alias = [&](std::string_view name) { return looked_up(aliases, name, name); };
  const auto file_of = [&](profile::FileId file) {
    return file.valid() ? to.add_file(alias(from[file])) : file;
  };
  if (frame.function.valid()) {
    profile::Function function = from[frame.function];
    if (function.module.empty() && function.library) function.module = looked_up(modules, function.name, "");
    function.file = file_of(function.file);
    frame.function = to.add_function(function, alias(from.distinction(frame.function)));
  }
  if (frame.range.valid()) {
    profile::Range range = from[frame.range];
    range.file = file_of(range.file);
    frame.range = to.add_range(range);
  }
  return to.add_frame(frame);
}

void pad(profile::SampleValues& values, std::size_t size, double filler) {
  while (values.size() < size) values.push_back(filler);
}

}  // namespace

RunBuilder::RunBuilder(Names aliases) : aliases_(std::move(aliases)) {
  run.add_metric("time", unit::kMicroseconds, profile::Role::cpu_time);
  run.metrics.front().label = "CPU time";
}

RunBuilder::Adopted RunBuilder::adopt(const Profile& part, const Names& modules) {
  Adopted adopted{part, {profile::kRoot}};
  std::vector<FrameId> frames;
  for (const profile::Frame& frame : part.symbols.frames())
    frames.push_back(renamed(part.symbols, frame, aliases_, modules, run.symbols));
  for (NodeId node(1); node < part.tree.size(); node = NodeId(node + 1))
    adopted.nodes.push_back(
        run.tree.child(adopted.nodes[part.tree.parent(node)], frames[part.tree.frame(node)]));

  for (const Metric& metric : part.metrics) {
    if (metric.is_time() || metric.unit == unit::kPercent || metric.name == "idle" || metric.name == "held")
      continue;
    if (run.find_metric(metric.name) == nullptr && run.metrics.size() < kMostMetrics)
      run.metrics.push_back(
          {metric.name, metric.unit, metric.role, metric.adding, metric.accuracy, metric.label});
    const Metric* own = run.find_metric(metric.name);
    if (own != nullptr && own->unit == metric.unit && own->adding == metric.adding &&
        metric.adding != profile::Adding::peak)
      adopted.metrics.emplace_back(&metric, own - run.metrics.data());
  }
  if (run.censuses.times.empty()) {
    run.censuses = part.censuses;
    for (NodeId& band : run.censuses.bands) band = adopted.nodes[band];
  }
  run.findings_of_reader = parts_ == 0 ? part.findings_of_reader : std::vector<Finding>();
  run.info = parts_++ == 0 ? part.info : Value::Object();
  run.lines_include_unplaced_callees |= part.lines_include_unplaced_callees;
  if (run.how_to_get_lines.empty()) run.how_to_get_lines = part.how_to_get_lines;
  for (const std::string& warning : part.warnings) {
    if (std::ranges::count(run.warnings, warning) == 0) run.warnings.push_back(warning);
  }
  return adopted;
}

NodeId RunBuilder::stand_in(const std::string& name, profile::Kind kind) {
  const profile::FunctionId function =
      run.symbols.add_function({.name = name, .kind = kind, .library = true});
  return run.tree.child(profile::kRoot, run.symbols.add_frame({function}));
}

void RunBuilder::start_job(profile::Holding holding) {
  holding.first_entry = run.timeline.nodes.size();
  jobs_.push_back(std::move(holding));
}

void RunBuilder::add_entry(profile::TrackId track, NodeId node, const profile::Occupancy& use, double time) {
  run.add_sample(node, {time});
  run.timeline.tracks.push_back(track);
  run.timeline.starts.push_back(std::max(0.0, use.from));
  job().entries.push_back(use);
}

void RunBuilder::add_sample(profile::TrackId track, const Adopted& from, std::size_t entry,
                            const profile::Occupancy& use) {
  const std::size_t before = run.timeline.nodes.size();
  const NodeId node = from.nodes[from.part.timeline.nodes[entry]];
  add_entry(track, node, use, use.cpu);
  for (const auto& [source, index] : from.metrics) {
    if (source->per_sample.empty()) continue;
    Metric& metric = run.metrics[index];
    pad(metric.per_sample, before, 0);
    metric.per_sample.push_back(source->per_sample[entry]);
    metric.add(node, source->per_sample[entry]);
  }
  if (from.part.timeline.heap_levels.empty()) return;
  pad(run.timeline.heap_levels, before, NAN);
  run.timeline.heap_levels.push_back(from.part.timeline.heap_levels[entry]);
}

double RunBuilder::add_untimed(profile::TrackId track, const Adopted& from, double most) {
  for (const auto& [source, index] : from.metrics) {
    for (std::size_t node = 0; node < from.nodes.size(); ++node) {
      if (source->self[node] != 0) run.metrics[index].add(track, from.nodes[node], source->self[node]);
    }
  }
  const auto time = std::ranges::find_if(from.part.metrics, &Metric::is_time);
  if (time == from.part.metrics.end()) return 0;
  // GHC's ticks go by wall time, also while the program waits.
  const std::vector<profile::Activity> activity = activities(from.part);
  std::vector<double> costs;
  double total = 0;
  for (std::size_t node = 0; node < from.nodes.size(); ++node) {
    const double microseconds = std::max(0.0, time->self[node]) * seconds_in(time->unit).value_or(0) * 1e6;
    total += costs.emplace_back(activity[node] == profile::Activity::idle ? 0 : microseconds);
  }
  const double factor = std::min(1.0, share(most, total));
  for (std::size_t node = 0; node < costs.size(); ++node) {
    if (costs[node] > 0) run.metrics.front().add(track, from.nodes[node], factor * costs[node]);
  }
  return factor * total;
}

Profile RunBuilder::finish(bool knows_all_work) {
  profile::Timeline& timeline = run.timeline;
  for (Metric& metric : run.metrics) {
    if (!metric.per_sample.empty()) pad(metric.per_sample, timeline.nodes.size(), 0);
  }
  if (!timeline.heap_levels.empty()) pad(timeline.heap_levels, timeline.nodes.size(), NAN);
  if (knows_all_work) charge_held_time(run, jobs_);
  sort_by_start(run);
  run.finish();
  return std::move(run);
}

}  // namespace spent::formats::recording
