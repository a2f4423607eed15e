#include <algorithm>
#include <map>

#include "base/json_writer.h"
#include "base/units.h"
#include "formats/interchange/speedscope/speedscope.h"
#include "formats/interchange/writing.h"
#include "profile/nesting.h"

namespace spent::formats::speedscope {
namespace {

struct Sample {
  profile::NodeId stack;
  double weight = 0;
};
using Tracks = std::map<std::size_t, std::vector<Sample>>;

Tracks in_time_order(const profile::Timeline& timeline, const profile::Metric& metric,
                     const FunctionTree& stacks) {
  Tracks tracks;
  for (std::size_t index = 0; index < timeline.nodes.size(); ++index) {
    const Sample sample{stacks.nodes[timeline.nodes[index]], metric.per_sample[index]};
    if (!(sample.weight > 0)) continue;
    std::vector<Sample>& track = tracks[timeline.track(index)];
    if (!track.empty() && track.back().stack == sample.stack) {
      track.back().weight += sample.weight;
    } else {
      track.push_back(sample);
    }
  }
  return tracks;
}

std::vector<Sample> in_merged_order(const profile::Metric& metric, const FunctionTree& stacks) {
  const std::vector<double> self = stacks.self_costs(metric);
  std::vector<Sample> samples;
  const auto add = [&](profile::NodeId node) {
    if (self[node] > 0) samples.push_back({node, self[node]});
  };
  add(profile::kRoot);
  profile::walk(stacks.tree.parents(), add, [](profile::NodeId) {});
  return samples;
}

void write_frames(JsonWriter& json, const profile::Symbols& symbols) {
  const std::vector<std::string> names = distinct_names(symbols);
  json.key("shared").begin_object().key("frames").begin_array();
  for (std::size_t index = 0; index < names.size(); ++index) {
    const profile::Function& function = symbols.functions()[index];
    json.begin_object().key("name").text(names[index]);
    if (function.file.valid()) json.key("file").text(symbols[function.file]);
    if (function.line != 0) json.key("line").number(function.line);
    json.end_object();
  }
  json.end_array().end_object();
}

void write_samples(JsonWriter& json, const std::vector<Sample>& samples, const FunctionTree& stacks) {
  double sum = 0;
  for (const Sample& sample : samples) sum += sample.weight;
  json.key("startValue").number(0).key("endValue").number(sum).key("samples").begin_array();
  std::vector<std::size_t> frames;
  for (const Sample& sample : samples) {
    frames.clear();
    for (auto node = sample.stack; node != profile::kRoot; node = stacks.tree.parent(node))
      frames.push_back(stacks.function(node));
    json.begin_array();
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame)
      json.number(static_cast<double>(*frame));
    json.end_array();
  }
  json.end_array().key("weights").begin_array();
  for (const Sample& sample : samples) json.number(sample.weight);
  json.end_array();
}

std::string_view speedscope_unit(std::string_view ours) {
  for (const auto known :
       {unit::kNanoseconds, unit::kMicroseconds, unit::kMilliseconds, unit::kSeconds, unit::kBytes}) {
    if (ours == known) return known;
  }
  return "none";
}

}  // namespace

void write(Exporting& exporting) {
  const profile::Metric& metric = exporting.metric;
  const profile::Timeline& timeline = exporting.profile.timeline;
  warn_if_sums_mislead(exporting, metric);
  warn_if_negative(exporting, metric);

  const FunctionTree stacks(exporting.profile);
  Tracks tracks;
  if (!exporting.sort && metric.per_sample.size() == timeline.nodes.size())
    tracks = in_time_order(timeline, metric, stacks);
  if (tracks.empty()) tracks[0] = in_merged_order(metric, stacks);

  JsonWriter json(exporting.out);
  json.begin_object().key("$schema").text("https://www.speedscope.app/file-format-schema.json");
  json.key("exporter").text("spent").key("name").text(exporting.title);
  write_frames(json, exporting.profile.symbols);
  json.key("profiles").begin_array();
  for (const auto& [track, samples] : tracks) {
    json.begin_object().key("type").text("sampled").key("unit").text(speedscope_unit(metric.unit));
    json.key("name").text(tracks.size() == 1 ? metric.name : exporting.profile.tracks[track].name);
    write_samples(json, samples, stacks);
    json.end_object();
  }
  json.end_array().end_object().end_line();
}

}  // namespace spent::formats::speedscope
