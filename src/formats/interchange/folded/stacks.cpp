#include "formats/interchange/folded/stacks.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"
#include "formats/interchange/limits.h"

namespace spent::formats::folded {

using profile::NodeId;
using profile::Role;
using profile::TrackId;

std::optional<double> take_count(std::string_view& text) {
  std::string_view rest = trim_right(text);
  const std::size_t end = rest.size();
  while (!rest.empty() && (is_digit(rest.back()) || rest.back() == '.')) rest.remove_suffix(1);
  if (rest.empty() || !is_blank(rest.back())) return std::nullopt;
  const auto count = parse_number(text.substr(rest.size(), end - rest.size()));
  if (!count || *count > kLargestValue) return std::nullopt;
  text = trim_right(rest);
  return count;
}

Stacks::Stacks(profile::Profile& profile, std::string_view head) : profile_(profile) {
  profile_.add_metric("samples", unit::kCount, Role::samples);
  std::vector<std::string_view> stacks;
  while (!head.empty()) {
    std::string_view line = take_line(head);
    if (take_prefix(line, "# mode:")) {
      austin_mode_ = trim(line);
    } else if (!line.starts_with('#') && (take_count(line) || head.empty())) {
      take_count(line);
      stacks.push_back(trim_left(line));
    }
  }
  dialect_ = dialect_of(stacks);
  has_tasks_ = std::ranges::any_of(
      stacks, [&](std::string_view stack) { return !take_task(stack, dialect_).empty(); });
}

TrackId Stacks::track(std::string_view task) {
  if (!has_tasks_) return {};
  const std::uint32_t index = tasks_.intern(task);
  return index < profile_.tracks.size() ? TrackId(index) : profile_.add_track(track_of_task(task, dialect_));
}

void Stacks::add(TrackId track, NodeId node, double count) {
  if (!std::exchange(single_counts_, true)) {
    for (const Waiting& line : std::exchange(waiting_, {}))
      add_to(0, line.track, leaf_node(line.parent, leaves_[line.leaf]), line.count);
  }
  add_to(0, track, node, count);
}

void Stacks::add_with_numbered_leaf(TrackId track, NodeId parent, std::string_view leaf, double count) {
  if (single_counts_) return add_to(0, track, leaf_node(parent, leaf), count);
  waiting_.push_back({track, parent, leaves_.intern(leaf), count});
}

bool Stacks::finish() {
  if (!waiting_.empty()) add_comparison();
  if (!whole_counts_) profile_.metrics[0].role = Role::work;
  if (dialect_ == Dialect::austin) add_austins_measure();
  return single_counts_ || !waiting_.empty();
}

NodeId Stacks::leaf_node(NodeId parent, std::string_view leaf) {
  return leaf.empty() ? parent : child(parent, frame(leaf));
}

void Stacks::add_to(std::size_t metric, TrackId track, NodeId node, double count) {
  whole_counts_ &= count == std::floor(count);
  if (track.valid()) return profile_.metrics[metric].add(track, node, count);
  profile_.metrics[metric].add(node, count);
}

void Stacks::add_comparison() {
  const std::size_t before = profile_.add_metric("samples_before", unit::kCount, Role::count);
  for (const Waiting& line : waiting_) {
    std::string_view leaf = leaves_[line.leaf];
    const double first_count = take_count(leaf).value_or(0);
    const NodeId node = leaf_node(line.parent, leaf);
    add_to(0, line.track, node, line.count);
    add_to(before, line.track, node, first_count);
  }
}

/// Austin's counts are microseconds or bytes, as its header says.
void Stacks::add_austins_measure() {
  const bool is_memory = austin_mode_ == "memory";
  if (!is_memory && austin_mode_ != "wall" && austin_mode_ != "cpu") return;
  profile::Metric measure = profile_.metrics[0];
  measure.name = is_memory ? "memory" : "time";
  measure.unit = is_memory ? unit::kBytes : unit::kMicroseconds;
  measure.role = is_memory ? Role::allocation : austin_mode_ == "cpu" ? Role::cpu_time : Role::wall_time;
  profile_.metrics[0].role = Role::count;
  profile_.metrics[0].label = "as counted";
  profile_.default_metric = profile_.metrics.size();
  profile_.metrics.push_back(std::move(measure));
}

}  // namespace spent::formats::folded
