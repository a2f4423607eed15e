#include "profile/prices.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

/// A sampler of wall time also sees the program wait, which uses no CPU time.
Metric without_waiting(const Profile& profile, const Metric& time) {
  Metric busy{.accuracy = time.accuracy, .self = time.self, .stated = time.stated};
  const auto is_idle = [&](NodeId node) {
    const FunctionId function =
        node == kRoot ? FunctionId() : profile.symbols[profile.tree.frame(node)].function;
    return function.valid() && profile.symbols[function].kind == Kind::idle;
  };
  for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
    if (busy.self[node] == 0 || !is_idle(node)) continue;
    busy.self[node] = 0;
    busy.stated = {};  // They include it.
  }
  if (profile.tracks.size() > 1) busy.by_track = track_costs(profile, time);
  std::erase_if(busy.by_track, [&](const TrackCost& cost) { return is_idle(cost.node); });
  return busy;
}

/// Returns false, and adds nothing, if there is no time to go by.
bool add_prices_to(Profile& run, double core_hours, std::optional<double> rate) {
  run.require_stacks();
  const Metric* time = time_like_metric(run);
  if (time == nullptr || run.find_metric(kCoreHoursMetric) != nullptr ||
      run.find_metric(kCostMetric) != nullptr)
    return false;
  Metric price = without_waiting(run, *time);
  if (price.total() <= 0) return false;
  const auto add = [&](double factor, std::string_view name, std::string_view unit) {
    price.scale(factor);
    price.name = name;
    price.unit = unit;
    run.metrics.push_back(price);
  };
  add(core_hours / price.total(), kCoreHoursMetric, unit::kHours);
  if (rate) add(*rate, kCostMetric, unit::kMoney);
  return true;
}

}  // namespace

const Metric* time_like_metric(const Profile& profile) {
  if (const Metric* cpu = profile.metric_with(Role::cpu_time)) return cpu;
  if (profile.metric().is_time()) return &profile.metric();
  for (const Role role : {Role::time, Role::wall_time, Role::samples, Role::work}) {
    if (const Metric* found = profile.metric_with(role)) return found;
  }
  return nullptr;
}

void add_prices(Runs& runs, double core_hours, std::optional<double> rate) {
  bool priced = false;
  for (Profile& run : runs.profiles) priced = add_prices_to(run, core_hours, rate) || priced;
  if (priced) return;
  throw Error(
      fmt::format("core-hours are shared out by time, and this profile holds none; its metrics are {}",
                  runs.profiles.empty() ? "none" : runs.profiles.front().metric_names()));
}

}  // namespace spent::profile
