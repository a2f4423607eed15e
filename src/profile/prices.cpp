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

/// Adds the idle hours to the price, and as a metric of their own.
void add_idle_hours(Profile& run, double hours, Metric& price) {
  const Metric* idle = run.metric_with(Role::idle);
  if (idle == nullptr || idle->total() <= 0 || hours <= 0) return;
  Metric part{
      .name = std::string(kIdleCoreHoursMetric), .unit = std::string(unit::kHours), .self = idle->self};
  if (run.tracks.size() > 1) part.by_track = track_costs(run, *idle);
  part.scale(hours / idle->total());
  for (std::size_t node = 0; node < part.self.size(); ++node) price.self[node] += part.self[node];
  price.by_track.insert(price.by_track.end(), part.by_track.begin(), part.by_track.end());
  run.metrics.push_back(std::move(part));
}

/// Returns false, and adds nothing, if there is no time to go by.
bool add_prices_to(Profile& run, SharedHours hours, std::optional<double> rate) {
  run.require_stacks();
  const Metric* time = time_like_metric(run);
  if (time == nullptr || run.find_metric(kCoreHoursMetric) != nullptr ||
      run.find_metric(kCostMetric) != nullptr)
    return false;
  Metric price = without_waiting(run, *time);
  if (price.total() <= 0) return false;
  price.scale(hours.used / price.total());
  add_idle_hours(run, hours.idle, price);
  const auto add = [&](std::string_view name, std::string_view unit) {
    price.name = name;
    price.unit = unit;
    run.metrics.push_back(price);
  };
  add(kCoreHoursMetric, unit::kHours);
  if (!rate) return true;
  price.scale(*rate);
  add(kCostMetric, unit::kMoney);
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

void add_prices(Runs& runs, SharedHours hours, std::optional<double> rate) {
  bool priced = false;
  for (Profile& run : runs.profiles) priced = add_prices_to(run, hours, rate) || priced;
  if (priced) return;
  throw Error(
      fmt::format("core-hours are shared out by time, and this profile holds none; its metrics are {}",
                  runs.profiles.empty() ? "none" : runs.profiles.front().metric_names()));
}

}  // namespace spent::profile
