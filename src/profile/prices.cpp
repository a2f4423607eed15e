#include "profile/prices.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "profile/merge.h"

namespace spent::profile {
namespace {

/// A sampler of wall time also sees the program wait, which uses no CPU time.
Metric without_waiting(const Profile& profile, const Metric& time) {
  Metric busy{.accuracy = time.accuracy, .self = time.self, .stated = time.stated};
  const auto is_idle = [&](NodeId node) {
    const FunctionId function = profile.symbols[profile.tree.frame(node)].function;
    return function.valid() && profile.symbols[function].kind == Kind::idle;
  };
  for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
    if (busy.self[node] == 0 || !is_idle(node)) continue;
    busy.self[node] = 0;
    busy.stated = {};  // They include it.
  }
  return busy;
}

Metric scaled_metric(Metric metric, double factor, std::string_view name, std::string_view unit) {
  metric.name = name;
  metric.unit = unit;
  Stated& stated = metric.stated;
  for (double& value : metric.self) value *= factor;
  if (stated.total) *stated.total *= factor;
  for (double& value : stated.node_totals) value *= factor;
  for (auto& entry : stated.frame_selves) entry.second *= factor;
  for (auto& entry : stated.function_totals) entry.second *= factor;
  for (auto& entry : stated.line_totals) entry.second *= factor;
  for (Arc& arc : stated.arcs) arc.value *= factor;
  return metric;
}

/// Returns false, and adds nothing, if there is no time to go by.
bool share_among(const std::vector<Profile*>& parts, double core_hours, std::optional<double> rate) {
  std::vector<Metric> times;
  double whole = 0;
  for (const Profile* part : parts) {
    const Metric* time = time_like_metric(*part);
    if (time == nullptr || part->find_metric(kCoreHoursMetric) != nullptr ||
        part->find_metric(kCostMetric) != nullptr) {
      return false;
    }
    whole += times.emplace_back(without_waiting(*part, *time)).total();
  }
  if (whole <= 0) return false;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    std::vector<Metric>& metrics = parts[index]->metrics;
    metrics.push_back(scaled_metric(times[index], core_hours / whole, kCoreHoursMetric, unit::kHours));
    if (rate) metrics.push_back(scaled_metric(metrics.back(), *rate, kCostMetric, unit::kMoney));
  }
  return true;
}

}  // namespace

const Metric* time_like_metric(const Profile& profile) {
  const auto is_time = [](const Metric& metric) {
    return metric.adding == Adding::sum && seconds_in(metric.unit);
  };
  const Metric* cpu = profile.find_metric("cpu");
  if (cpu != nullptr && is_time(*cpu)) return cpu;
  const Metric& usual = profile.metric();
  if (is_time(usual)) return &usual;
  if (const auto found = std::ranges::find_if(profile.metrics, is_time); found != profile.metrics.end())
    return &*found;
  if (profile.sample_metric) return &profile.metrics[*profile.sample_metric];
  // Samples or instructions will do, but not the objects that a memory profile counts.
  const bool of_memory =
      std::ranges::find(profile.metrics, unit::kBytes, &Metric::unit) != profile.metrics.end();
  return usual.adding == Adding::sum && !of_memory ? &usual : nullptr;
}

void add_prices(Runs& runs, double core_hours, std::optional<double> rate) {
  bool priced = false;
  std::vector<Profile*> threads;
  for (Profile& run : runs.profiles) {
    if (!runs.add_up) {
      priced = share_among({&run}, core_hours, rate) || priced;
    } else if (same_metrics(run, runs.profiles.front())) {
      threads.push_back(&run);
    }
  }
  if (priced || share_among(threads, core_hours, rate)) return;
  throw Error(
      fmt::format("core-hours are shared out by time, and this profile holds none; its metrics are {}",
                  runs.profiles.empty() ? "none" : runs.profiles.front().metric_names()));
}

}  // namespace spent::profile
