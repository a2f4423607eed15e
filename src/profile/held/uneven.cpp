#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "base/units.h"
#include "profile/activities.h"
#include "profile/held/culprit.h"
#include "profile/held/findings.h"

namespace spent::profile {
namespace {

constexpr double kUnevenRatio = 1.2;
constexpr double kNotableLoss = 0.1;
constexpr double kLeastEntries = 40;

/// A rank with all its threads, or else a track.
struct Worker {
  std::string name;
  double start = std::numeric_limits<double>::max();
  double end = 0;
  double total = 0;
  std::map<FunctionId, double> work;  ///< By innermost function.
};

/// The code that a stack is in: its innermost function of the user's own, if it has one.
std::vector<FunctionId> innermost_functions(const Profile& profile) {
  std::vector<FunctionId> functions(profile.tree.size());
  for (NodeId node(1); node < functions.size(); node = NodeId(node + 1)) {
    const FunctionId own = profile.symbols[profile.tree.frame(node)].function;
    const FunctionId outer = functions[profile.tree.parent(node)];
    const bool stays_outer =
        outer.valid() && (!own.valid() || (profile.symbols[own].library && !profile.symbols[outer].library));
    functions[node] = stays_outer ? outer : own;
  }
  return functions;
}

std::vector<Worker> workers_of(const Profile& profile, const Metric& time) {
  std::vector<Worker> workers;
  std::vector<std::size_t> of_track;
  std::map<std::int64_t, std::size_t> ranks;
  for (const Track& track : profile.tracks) {
    const bool by_rank = track.rank && (!profile.held || profile.held->jobs == 1);
    of_track.push_back(by_rank ? ranks.try_emplace(*track.rank, workers.size()).first->second
                               : workers.size());
    if (of_track.back() == workers.size())
      workers.push_back({by_rank ? fmt::format("rank {}", *track.rank) : track.name});
  }
  const std::vector<Activity> activity = activities(profile);
  const std::vector<FunctionId> functions = innermost_functions(profile);
  const Timeline& timeline = profile.timeline;
  absl::flat_hash_map<std::uint64_t, double> work;  // By worker and function.
  for (std::size_t entry = 0; entry < timeline.nodes.size(); ++entry) {
    const NodeId node = timeline.nodes[entry];
    if (activity[node] == Activity::spinning || activity[node] == Activity::idle || !functions[node].valid())
      continue;
    const std::uint64_t number = of_track[timeline.track(entry)];
    Worker& worker = workers[number];
    work[number << 32 | functions[node]] += time.per_sample[entry];
    worker.total += time.per_sample[entry];
    worker.start = std::min(worker.start, timeline.starts[entry]);
    worker.end = std::max(worker.end, timeline.starts[entry]);
  }
  for (const auto& [key, cost] : work) workers[key >> 32].work[FunctionId(key)] = cost;
  return workers;
}

/// The functions in which at least two of the workers did much, with the cost of all in each.
std::map<FunctionId, double> shared_work(const std::vector<Worker>& workers) {
  std::map<FunctionId, std::vector<double>> costs;
  for (const Worker& worker : workers) {
    for (const auto& [function, cost] : worker.work) costs[function].push_back(cost);
  }
  std::map<FunctionId, double> shared;
  for (auto& [function, each] : costs) {
    std::ranges::sort(each, std::greater());
    if (each.size() < 2 || each[1] < each[0] / 50) continue;
    for (const double cost : each) shared[function] += cost;
  }
  return shared;
}

}  // namespace

void uneven_tracks(const Profile& profile, std::vector<Finding>& found) {
  const Metric& time = profile.metric();
  const bool is_cpu = time.role == Role::cpu_time || time.role == Role::work || time.role == Role::samples;
  if (!is_cpu || profile.tracks.size() < 2 || profile.timeline.starts.size() < kLeastEntries ||
      time.per_sample.empty())
    return;
  if (profile.held && profile.metric("idle").total() < kNotableLoss * profile.held->core_time) return;

  std::vector<Worker> workers = workers_of(profile, time);
  const std::map<FunctionId, double> everywhere = shared_work(workers);
  if (everywhere.empty()) return;
  const FunctionId main =
      std::ranges::max_element(everywhere, {}, &std::pair<const FunctionId, double>::second)->first;
  std::erase_if(workers, [&](const Worker& worker) { return !worker.work.contains(main); });
  // Peers work side by side, and not one after another.
  const Worker busiest =
      std::ranges::max(workers, {}, [&](const Worker& worker) { return worker.work.at(main); });
  if (busiest.work.at(main) < kNotableLoss * std::max(busiest.total, profile.held ? profile.held->wall : 0))
    return;
  std::erase_if(workers, [&](const Worker& worker) {
    return worker.end < busiest.start || worker.start > busiest.end;
  });
  const double last_start = std::ranges::max(workers, {}, &Worker::start).start;
  if (workers.size() < 2 || last_start > std::ranges::min(workers, {}, &Worker::end).end) return;

  const std::map<FunctionId, double> shared = shared_work(workers);
  std::vector<std::pair<double, std::string>> loads;
  double sum = 0;
  for (const Worker& worker : workers) {
    double load = 0;
    for (const auto& [function, cost] : worker.work) load += shared.contains(function) ? cost : 0;
    loads.emplace_back(load, worker.name);
    sum += load;
  }
  const auto [least, most] = std::ranges::minmax(loads);
  const auto count = static_cast<double>(loads.size());
  if (most.first < kUnevenRatio * sum / count || most.first * count - sum < kNotableLoss * time.total())
    return;
  const Function& function = profile.symbols[main];
  found.push_back({"uneven",
                   fmt::format("The load is uneven in {}: {} did {} and {} only {}. Shared evenly among the "
                               "{}, it would end {} sooner.",
                               function.name, most.second, format_quantity(most.first, time.unit),
                               least.second, format_quantity(least.first, time.unit), format_count(count),
                               whole_percent(1 - sum / count / most.first)),
                   std::string(profile.symbols[function.file]), function.line, std::string(function.name)});
}

}  // namespace spent::profile
