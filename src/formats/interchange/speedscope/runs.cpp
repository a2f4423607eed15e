#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/python_frames.h"
#include "formats/interchange/roles.h"
#include "formats/interchange/speedscope/document.h"
#include "profile/profile.h"
#include "profile/timeline.h"

namespace spent::formats::speedscope {
namespace {

using profile::FrameId;
using profile::NodeId;
using profile::Role;

/// Austin writes "CPU time profile for 412:0:413", and the same for other measures of that thread.
std::string_view measure_in(std::string_view name) {
  const std::size_t end = name.find(" profile for ");
  return end == std::string_view::npos ? std::string_view() : name.substr(0, end);
}

Role role_of_measure(std::string_view measure, std::string_view unit) {
  if (measure == "CPU time") return Role::cpu_time;
  if (measure == "Wall time") return Role::wall_time;
  return measure == "Memory allocation" ? Role::allocation : role_of("", unit, Role::work);
}

bool is_sampler(std::string_view exporter) {
  return exporter.starts_with("py-spy") || exporter.starts_with("rbspy") || exporter.starts_with("Austin");
}

/// The format does not say whether an entry is one sample or the sum of many. A sampler's last about alike.
bool has_entry_for_each_sample(const std::vector<Thread*>& threads) {
  std::vector<double> weights;
  for (const Thread* thread : threads) {
    if (!thread->events.spans().empty()) return false;
    for (std::size_t sample = 0; sample < thread->weights.size(); ++sample)
      weights.push_back(thread->weights[sample]);
  }
  if (weights.empty()) return false;
  const auto middle = weights.begin() + std::ssize(weights) / 2;
  std::ranges::nth_element(weights, middle);
  const auto usual =
      std::ranges::count_if(weights, [&](double weight) { return std::abs(weight - *middle) < *middle / 2; });
  return 4 * usual >= 3 * std::ssize(weights);
}

/// Whole weights without a unit count samples, as in folded stacks.
bool weights_are_counts(const std::vector<Thread*>& threads) {
  return std::ranges::all_of(threads, [](const Thread* thread) {
    for (std::size_t sample = 0; sample < thread->weights.size(); ++sample) {
      if (thread->weights[sample] != std::floor(thread->weights[sample])) return false;
    }
    return thread->events.spans().empty();
  });
}

/// With --subprocesses and --threads, py-spy starts each stack with what the profile's name says already.
bool names_a_task(const SharedFrame& frame) {
  std::string_view name = frame.name;
  return frame.file.empty() && !take_task(name, Dialect::py_spy).empty();
}

/// Fills one run from the profiles that measure the same thing in the same unit.
class RunBuilder {
 public:
  RunBuilder(const Document& document, Reading& reading, std::vector<Thread*> threads)
      : document_(document),
        diagnostics_(reading.diagnostics),
        run_(reading.contents.add_run()),
        threads_(std::move(threads)) {}

  void build(bool one_of_several) {
    const Thread& first = *threads_.front();
    const std::string_view measure = measure_in(first.name);
    run_.add_metric("weight", first.unit.empty() || first.unit == "none" ? unit::kCount : first.unit,
                    role_of_measure(measure, first.unit));
    profile::Metric& weight = run_.metrics.front();
    if (weight.is_time()) weight.label = measure.empty() ? "time" : measure;
    if (!document_.exporter.empty()) run_.info.emplace_back("exporter", document_.exporter);
    if (one_of_several && (threads_.size() > 1 || first.name.empty()))
      run_.name = measure.empty() ? weight.unit : measure;

    // Our own files join equal neighbours, and may hold figures that were never sampled.
    if (document_.exporter != "spent") {
      if (weight.unit == unit::kCount && weights_are_counts(threads_)) weight.role = Role::samples;
      if (weight.is_time() && (is_sampler(document_.exporter) || has_entry_for_each_sample(threads_)))
        run_.add_metric("samples", unit::kCount, Role::samples);
    }

    if (std::ranges::any_of(threads_, [](const Thread* thread) { return !thread->events.spans().empty(); }))
      seconds_ = seconds_in(first.unit);
    origin_ =
        start_of(*std::ranges::min(threads_, {}, [](const Thread* thread) { return start_of(*thread); }));
    for (Thread* thread : threads_) {
      add_track(*thread);
      thread->tree = {};
      thread->stacks = std::vector<NodeId>();
      thread->weights = {};
    }
    sort_by_start(run_);
  }

 private:
  static double start_of(const Thread& thread) {
    const std::vector<profile::Span>& spans = thread.events.spans();
    if (spans.empty()) return thread.start.value_or(0);
    return std::min(thread.start.value_or(spans.front().start), spans.front().start);
  }

  void add_track(const Thread& thread) {
    const profile::TrackId track = run_.add_track(
        {.name = thread.name.empty() ? fmt::format("profile {}", run_.tracks.size() + 1) : thread.name,
         .group = thread.name});
    std::vector<NodeId> nodes(thread.tree.size(), profile::kRoot);
    for (NodeId node{1}; node < nodes.size(); node = NodeId(node + 1)) {
      const auto [frame, added] = frames_.try_emplace(thread.tree.frame(node));
      if (added) frame->second = add_frame(frame->first);
      const NodeId parent = nodes[thread.tree.parent(node)];
      nodes[node] = frame->second.valid() ? run_.tree.child(parent, frame->second) : parent;
    }
    const auto add = [&](const profile::Span& span) {
      const std::array values{span.length, 1.0};
      run_.add_sample(nodes[span.stack], std::span(values).first(run_.metrics.size()));
      run_.timeline.tracks.push_back(track);
      if (seconds_) run_.timeline.starts.push_back((span.start - origin_) * (*seconds_ * 1e6));
    };
    std::ranges::for_each(thread.events.spans(), add);
    double start = start_of(thread);
    for (std::size_t sample = 0; sample < thread.stacks.size(); ++sample) {
      add({thread.stacks[sample], start, thread.weights[sample]});
      start += thread.weights[sample];
    }
  }

  /// py-spy writes a frame for each line of a function, so a function is its name and file alone.
  /// Invalid for a frame that is no function.
  FrameId add_frame(std::size_t index) {
    if (index >= document_.frames.size()) {
      diagnostics_.fail(0, fmt::format("a profile uses frame {}, but the file has {}", index,
                                       count_of(document_.frames.size(), "frame")));
    }
    profile::Symbols& symbols = run_.symbols;
    const SharedFrame& frame = document_.frames[index];
    if (names_a_task(frame)) return {};
    const profile::FileId file = frame.file.empty() ? profile::FileId() : symbols.add_file(frame.file);
    const std::string_view name = frame.name.empty() ? "(anonymous)" : std::string_view(frame.name);
    const auto function = symbols.add_function({.name = name, .file = file, .line = frame.line}, frame.file);
    return symbols.add_frame({function, symbols.add_line(file, frame.line)});
  }

  const Document& document_;
  Diagnostics& diagnostics_;
  profile::Profile& run_;
  std::vector<Thread*> threads_;
  absl::flat_hash_map<FrameId, FrameId> frames_;  ///< By the file's index.
  std::optional<double> seconds_;                 ///< In the unit, if the file says when things happened.
  double origin_ = 0;
};

}  // namespace

void add_runs(Document& document, Reading& reading) {
  std::vector<std::vector<Thread*>> runs;
  absl::flat_hash_map<std::pair<std::string, std::string>, std::size_t> indexes;
  for (Thread& thread : document.threads) {
    const auto [index, added] =
        indexes.try_emplace({std::string(measure_in(thread.name)), thread.unit}, runs.size());
    if (added) runs.emplace_back();
    runs[index->second].push_back(&thread);
  }
  for (std::vector<Thread*>& threads : runs)
    RunBuilder(document, reading, std::move(threads)).build(runs.size() > 1);
  prefer_first_with_cost(*reading.contents.runs);
}

}  // namespace spent::formats::speedscope
