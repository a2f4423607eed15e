#include "profile/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/depth.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/units.h"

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

void take_peaks(const Censuses& censuses, Metric& metric) {
  std::ranges::fill(metric.self, 0);
  double peak = 0;
  std::size_t reading = 0;
  for (const std::size_t end : censuses.ends) {
    double sum = 0;
    for (; reading < end; ++reading) {
      double& band = metric.self[censuses.bands[reading]];
      band = std::max(band, censuses.bytes[reading]);
      sum += censuses.bytes[reading];
    }
    peak = std::max(peak, sum);
  }
  metric.stated.total = peak;
}

}  // namespace

void SampleValues::add_blocks() {
  for (std::size_t first = blocks_.size() * kBlock; first <= size_; first += kBlock) {
    std::vector<double>& block = blocks_.emplace_back();
    if (first > 0) block.reserve(kBlock);  // Not the first, since a file may hold thousands of tiny profiles.
    block.assign(std::min(kBlock, size_ - first), first_);
  }
}

double Metric::total() const {
  return stated.total ? *stated.total : std::accumulate(self.begin(), self.end(), 0.0);
}

std::size_t Profile::add_metric(std::string metric_name, std::string_view unit, Adding adding) {
  metrics.push_back({.name = std::move(metric_name), .unit = std::string(unit), .adding = adding});
  return metrics.size() - 1;
}

void Profile::add_time_metric(std::size_t samples, double interval_microseconds) {
  fit_columns(*this);  // So that the new column takes the place of their slack.
  sample_metric = samples;
  default_metric = add_metric("time", unit::kMicroseconds);
  const Metric& counted = metrics[samples];
  Metric& time = metrics.back();
  time.self = counted.self;
  for (double& value : time.self) value *= interval_microseconds;
  for (std::size_t sample = 0; sample < counted.per_sample.size(); ++sample) {
    time.per_sample.push_back(counted.per_sample[sample] * interval_microseconds);
  }
}

void Profile::add_flat_nodes() {
  for (std::size_t frame = 0; frame < symbols.frames().size(); ++frame) tree.append(kRoot, FrameId(frame));
  fit_columns(*this);
}

void Profile::finish() {
  check_depth(tree);
  if (metrics.empty()) throw Error("the profile measures nothing: it has no metric");
  fit_columns(*this);
  for (Metric& each : metrics) {
    if (each.adding == Adding::peak) take_peaks(censuses, each);
  }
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

std::string Profile::metric_names() const {
  std::string names;
  for (const Metric& each : metrics) names.append(names.empty() ? "" : ", ").append(each.name);
  return names;
}

}  // namespace spent::profile
