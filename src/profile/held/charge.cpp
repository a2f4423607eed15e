#include "profile/held/charge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/units.h"
#include "profile/activities.h"

namespace spent::profile {
namespace {

/// Usage is a little off, so this much more than a whole number of cores still counts as that many.
constexpr double kCoreNoise = 0.15;
/// Cores count as kept busy only for this long.
constexpr double kShortestPeak = 200'000;

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// One job's use, slice by slice.
struct Load {
  Load(const Holding& holding, const Profile& profile, const std::vector<Activity>& activity)
      : grid(Grid::for_usage(holding.from, holding.to)),
        work(grid.size()),
        spinning(grid.size()),
        blocked(grid.size()),
        used(grid.size()),
        queued(grid.size()) {
    for (std::size_t index = 0; index < holding.entries.size(); ++index) {
      const Occupancy& entry = holding.entries[index];
      const bool spins = activity[profile.timeline.nodes[holding.first_entry + index]] == Activity::spinning;
      grid.spread({entry.from, entry.to, entry.cpu}, spins ? spinning : work);
      if (entry.blocked > 0) grid.spread({entry.from, entry.to, entry.blocked}, blocked);
    }
    for (const Stretch& stretch : holding.used) grid.spread(stretch, used);
    for (const Stretch& stretch : holding.queued) grid.spread(stretch, queued);
  }

  double busy(std::size_t slice) const { return work[slice] + spinning[slice]; }
  double cpu() const { return sum_of(work) + sum_of(spinning); }

  /// Not from the entries: their times are inexact, so those of one thread can overlap.
  double most_busy_cores() const {
    const std::size_t window =
        std::min(grid.size(), static_cast<std::size_t>(kShortestPeak / grid.width()) + 1);
    double sum = 0;
    double most = 0;
    for (std::size_t slice = 0; slice < grid.size(); ++slice) {
      sum += used[slice] - (slice < window ? 0 : used[slice - window]);
      most = std::max(most, sum);
    }
    return std::max(1.0, std::ceil(most / (grid.width() * static_cast<double>(window)) - kCoreNoise));
  }

  /// The core time that each slice left unused. Where one seems to have used too much, the next make up.
  std::vector<double> unused(double cores, double total) const {
    std::vector<double> free;
    double excess = 0;
    for (std::size_t slice = 0; slice < grid.size(); ++slice) {
      const double left = cores * grid.width() - busy(slice) - excess;
      free.push_back(std::max(left, 0.0));
      excess = std::min(std::max(-left, 0.0), grid.width());
    }
    const double factor = share(total, sum_of(free));
    for (double& part : free) part *= factor;
    return free;
  }

  Grid grid;
  std::vector<double> work;
  std::vector<double> spinning;
  std::vector<double> blocked;
  std::vector<double> used;
  std::vector<double> queued;
};

/// What one microsecond of work or of being blocked is charged in a slice.
struct Rates {
  double work = 0;
  double blocked = 0;
  double alone = 0;
};

class Charger {
 public:
  explicit Charger(Profile& profile)
      : profile_(profile), activity_(activities(profile)), idle_(profile.timeline.nodes.size()) {
    held_.alone.resize(profile.tree.size());
    held_.cores_were_stated = true;
  }

  void add(const Holding& holding) {
    const Load load(holding, profile_, activity_);
    const double cores = cores_of(holding, load);
    const double wall = std::max(holding.to - holding.from, load.cpu() / cores);
    held_.core_time += cores * wall;
    changes_[holding.from] += cores;
    changes_[holding.from + wall] -= cores;

    const std::vector<double> unused = load.unused(cores, std::max(0.0, cores * wall - load.cpu()));
    std::vector<Rates> rates;
    for (std::size_t index = 0; index < unused.size(); ++index) {
      const Slice& slice = held_.slices.emplace_back(
          Slice{load.grid.start(index), load.grid.width(), cores, load.work[index], load.queued[index]});
      const double starved = std::min(unused[index], slice.queued);
      held_[Activity::starved] += starved;
      held_[Activity::idle] += unused[index] - starved;
      rates.push_back(rates_in(slice, unused[index] - starved + load.spinning[index], load.blocked[index],
                               holding.main_track));
    }
    for (std::size_t index = 0; index < holding.entries.size(); ++index)
      charge(holding.first_entry + index, holding.entries[index], load.grid, rates);
  }

  void finish(std::size_t jobs) {
    held_.jobs = jobs;
    const Metric& time = profile_.metric();
    for (std::size_t node = 0; node < std::min(time.self.size(), activity_.size()); ++node)
      held_[activity_[node]] += time.self[node];
    add_waiting_entries();
    add_metrics();
    add_counter();
    held_.alone.resize(profile_.tree.size());
    profile_.held = std::move(held_);
  }

 private:
  double cores_of(const Holding& holding, const Load& load) {
    const double mean = share(load.cpu(), holding.to - holding.from);
    if (holding.cores && mean <= *holding.cores + kCoreNoise) return *holding.cores;
    held_.cores_were_stated = false;
    const double most = load.most_busy_cores();
    if (holding.cores) {
      profile_.warnings.push_back(
          fmt::format("the run was given {}, but kept {} busy, so it counts as holding those",
                      count_of(*holding.cores, "core"), format_count(most)));
    }
    return most;
  }

  /// In the part of the slice in which nothing had work, all cores waited. The rest of `idle` is the work's.
  Rates rates_in(const Slice& slice, double idle, double blocked, TrackId main_track) {
    constexpr double kMostThreadsAlone = 1.25;
    const double active = std::min(1.0, slice.demand());
    const double waiting = slice.work > 0 ? std::min(idle, (1 - active) * slice.cores * slice.length) : idle;
    if (blocked == 0 && waiting > 0) waits_.push_back({main_track, slice.start, waiting});
    const bool is_alone = slice.cores > 1 && slice.demand() <= kMostThreadsAlone;
    return {share(idle - waiting, slice.work), share(waiting, blocked),
            is_alone ? share(active * slice.length, slice.work) : 0};
  }

  void charge(std::size_t entry, const Occupancy& use, const Grid& grid, const std::vector<Rates>& rates) {
    const NodeId node = profile_.timeline.nodes[entry];
    const double work = activity_[node] == Activity::spinning ? 0 : use.cpu;
    grid.divide(use.from, use.to, [&](std::size_t slice, double fraction) {
      idle_[entry] += fraction * (work * rates[slice].work + use.blocked * rates[slice].blocked);
      held_.alone[node] += fraction * work * rates[slice].alone;
    });
  }

  void add_waiting_entries() {
    if (waits_.empty()) return;
    Symbols& symbols = profile_.symbols;
    Timeline& timeline = profile_.timeline;
    const NodeId node = profile_.tree.child(
        kRoot, symbols.add_frame({symbols.add_function({.name = "(waiting)", .kind = Kind::idle})}));
    activity_.resize(profile_.tree.size(), Activity::idle);
    for (const Wait& wait : waits_) {
      timeline.nodes.push_back(node);
      timeline.tracks.push_back(wait.track);
      timeline.starts.push_back(wait.start);
      if (!timeline.heap_levels.empty()) timeline.heap_levels.push_back(NAN);
      for (Metric& metric : profile_.metrics) {
        if (!metric.per_sample.empty()) metric.per_sample.push_back(0);
      }
      idle_.push_back(wait.amount);
    }
  }

  void add_metrics() {
    const Metric& time = profile_.metric();
    Metric idle{.name = "idle", .unit = time.unit, .role = Role::idle, .label = "idle core time"};
    Metric held{.name = "held", .unit = time.unit, .role = Role::held, .label = "held core time"};
    for (std::size_t entry = 0; entry < idle_.size(); ++entry) {
      const NodeId node = profile_.timeline.nodes[entry];
      // Spinning is charged to what was waited for, so it is not the spinner's too.
      const bool has_own = activity_[node] != Activity::spinning && entry < time.per_sample.size();
      const double with_own = idle_[entry] + (has_own ? time.per_sample[entry] : 0);
      idle.add(node, idle_[entry]);
      idle.per_sample.push_back(idle_[entry]);
      held.add(node, with_own);
      held.per_sample.push_back(with_own);
    }
    for (const TrackCost& cost : time.by_track) held.add(cost.track, cost.node, cost.value);
    profile_.metrics.push_back(std::move(idle));
    profile_.metrics.push_back(std::move(held));
  }

  void add_counter() {
    Counter counter{.name = "held cores", .unit = std::string(unit::kCount), .level = Level::held_cores};
    double cores = 0;
    for (const auto& [time, change] : changes_) {
      counter.times.push_back(time);
      counter.values.push_back(cores += change);
      held_.cores = std::max(held_.cores, cores);
    }
    held_.wall = counter.times.back() - counter.times.front();
    profile_.timeline.counters.push_back(std::move(counter));
  }

  struct Wait {
    TrackId track;
    double start;
    double amount;
  };

  Profile& profile_;
  std::vector<Activity> activity_;
  std::vector<double> idle_;  ///< For each entry.
  std::vector<Wait> waits_;
  std::map<double, double> changes_;  ///< In the cores that are held, by time.
  Held held_;
};

}  // namespace

void charge_held_time(Profile& profile, std::span<const Holding> holdings) {
  Charger charger(profile);
  for (const Holding& holding : holdings) charger.add(holding);
  charger.finish(holdings.size());
}

}  // namespace spent::profile
