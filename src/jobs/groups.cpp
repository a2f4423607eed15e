#include "jobs/groups.h"

#include <absl/container/flat_hash_map.h>

#include <map>
#include <memory>
#include <set>

#include "base/prefetch.h"
#include "jobs/axis.h"
#include "jobs/sweep.h"

namespace spent::jobs {
namespace {

struct GroupWaits {
  std::vector<std::uint32_t> all;
  std::vector<std::uint32_t> eligible;
  bool is_written = false;

  void add(const Job& job) {
    if (const auto wait = job.wait_seconds()) all.push_back(static_cast<std::uint32_t>(*wait));
    if (const auto wait = job.eligible_wait_seconds()) eligible.push_back(static_cast<std::uint32_t>(*wait));
  }
  void add(const GroupWaits& later) {
    all.insert(all.end(), later.all.begin(), later.all.end());
    eligible.insert(eligible.end(), later.eligible.begin(), later.eligible.end());
  }
  /// With those of a segment's jobs, if there is one.
  void write_to(Group& group, const Segment* segment = nullptr) {
    const auto waits = [](const std::vector<std::uint32_t>& own, const PresentWaits* others) {
      std::vector<double> seconds(own.begin(), own.end());
      if (others == nullptr) return Waits::of(seconds);
      std::ranges::sort(seconds);
      return others->with(seconds);
    };
    if (std::exchange(is_written, true)) return;
    group.waits = waits(all, segment != nullptr ? &segment->waits : nullptr);
    group.eligible_waits = waits(eligible, segment != nullptr ? &segment->eligible_waits : nullptr);
  }
};

/// One axis is `along`: the one on which a job can cover many values. The other, if any, is `across`.
class Grouper {
 public:
  Grouper(const Selection& selection, const std::vector<GroupKey>& keys) : selection_(selection) {
    axes_.reserve(keys.size());
    for (const GroupKey key : keys) {
      if (key == GroupKey::node || (is_period(key) && keys[along_] != GroupKey::node)) along_ = axes_.size();
      axes_.emplace_back(selection, key);
      by_period_ = by_period_ || is_period(key);
    }
  }

  /// Whether groupers of several parts of the jobs can be joined.
  bool can_join() const { return std::ranges::all_of(axes_, &Axis::has_fixed_values); }

  void add(Selection::Part jobs) {
    whole_waits_.all.reserve(jobs.size());
    // The jobs, and the sums of many groups, outgrow the caches, so they are fetched a batch ahead.
    constexpr std::size_t kBatch = 32;
    while (!jobs.empty()) {
      const Selection::Part batch = jobs.first(std::min(kBatch, jobs.size()));
      jobs = jobs.subspan(batch.size());
      for (const Job* job : jobs.first(std::min(kBatch, jobs.size()))) prefetch(*job);
      placed_.clear();
      for (const Job* job : axes_.empty() ? Selection::Part() : batch) place(*job);
      add_placed(batch);
    }
  }

  void join(const Grouper& later) {
    whole_.usage.add(later.whole_.usage);
    whole_waits_.add(later.whole_waits_);
    for (std::size_t theirs = 0; theirs < later.tallies_.size(); ++theirs) {
      const Tally& added = later.tallies_[theirs];
      const std::uint32_t index = index_of(added.along, added.across);
      groups_[index].usage.add(later.groups_[theirs].usage);
      tallies_[index].waits.add(added.waits);
    }
    for (const auto& [across, stretches] : later.stretches_)
      std::ranges::copy(stretches, std::back_inserter(stretches_[across]));
  }

  Sums finish() {
    for (const auto& [across, stretches] : stretches_) {
      sweep(stretches, selection_.ledger().tariff(), [&, key = across](const Segment& segment) {
        for (Axis::Value value = segment.first; value < segment.end; ++value) {
          const std::uint32_t index = index_of(value, key);
          groups_[index].usage.add(segment.usage, axes_[along_].weight(value));
          tallies_[index].waits.write_to(groups_[index], &segment);
        }
      });
    }
    constexpr std::size_t kWorthAThread = 1 << 14;
    in_parallel(2, selection_.jobs().size() < kWorthAThread ? 1 : selection_.ledger().threads(),
                [&](std::size_t task) {
                  if (task == 0) return whole_waits_.write_to(whole_);
                  for (std::size_t index = 0; index < groups_.size(); ++index)
                    tallies_[index].waits.write_to(groups_[index]);
                });
    whole_.period = selection_.period();
    return {std::move(groups_), std::move(whole_)};
  }

 private:
  /// A shorter run is quicker added value by value.
  static constexpr std::uint32_t kLeastSwept = 4;
  struct Placed {
    const Job* job;
    std::uint32_t group;
    double share;
  };
  struct Tally {
    Axis::Value along;
    Axis::Value across;
    GroupWaits waits;  ///< Of the group's jobs that are not in a stretch.
  };

  void place(const Job& job) {
    // The shares of periods already leave out what lies beyond the selection's window.
    const double inside = by_period_ ? 1 : selection_.share_of(job);
    const std::vector<Axis::Run>& runs = axes_[along_].runs(job);
    if (axes_.size() == 1) return place_along(job, runs, 0, inside);
    Axis& across = axes_[1 - along_];
    for (const Axis::Run& run : across.runs(job)) {
      for (Axis::Value value = run.first; value < run.first + run.count; ++value)
        place_along(job, runs, value, inside * run.density * across.weight(value));
    }
  }

  void place_along(const Job& job, const std::vector<Axis::Run>& runs, Axis::Value across, double share) {
    for (const Axis::Run& run : runs) {
      if (run.count >= kLeastSwept) {
        stretches_[across].push_back({&job, run.first, run.first + run.count, share * run.density});
        continue;
      }
      for (Axis::Value value = run.first; value < run.first + run.count; ++value) {
        const std::uint32_t index = index_of(value, across);
        prefetch(groups_[index].usage);
        prefetch(tallies_[index].waits);
        placed_.push_back({&job, index, share * run.density * axes_[along_].weight(value)});
      }
    }
  }

  void add_placed(Selection::Part batch) {
    auto placed = placed_.begin();
    for (const Job* job : batch) {
      const Usage usage = Usage::of(*job, selection_.ledger().tariff());
      whole_.usage.add(usage, selection_.share_of(*job));
      whole_waits_.add(*job);
      for (; placed != placed_.end() && placed->job == job; ++placed) {
        groups_[placed->group].usage.add(usage, placed->share);
        tallies_[placed->group].waits.add(*job);
      }
    }
  }

  std::uint32_t index_of(Axis::Value along, Axis::Value across) {
    const auto [entry, is_new] = indices_.try_emplace(std::pair(along, across), groups_.size());
    if (is_new) {
      Group& group = groups_.emplace_back();
      tallies_.push_back({along, across});
      group.period = selection_.period();
      for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        axes_[axis].describe(axis == along_ ? along : across, group);
    }
    return entry->second;
  }

  const Selection& selection_;
  std::vector<Axis> axes_;
  std::size_t along_ = 0;
  bool by_period_ = false;
  absl::flat_hash_map<std::pair<Axis::Value, Axis::Value>, std::uint32_t> indices_;
  std::vector<Group> groups_;
  std::vector<Tally> tallies_;  ///< One for each group.
  Group whole_;
  GroupWaits whole_waits_;
  std::map<Axis::Value, std::vector<Stretch>> stretches_;
  std::vector<Placed> placed_;
};

void mark_parents(const Site& site, std::size_t key, std::vector<Group>& groups) {
  std::set<std::string_view> parents;
  for (const Group& group : groups) {
    if (const auto parent = site.parents.find(group.labels[key]); parent != site.parents.end())
      parents.insert(parent->second);
  }
  for (Group& group : groups) group.includes_children = parents.contains(group.labels[key]);
}

}  // namespace

std::vector<Name Job::*> names_needed(const Filter& filter, const std::vector<GroupKey>& keys) {
  std::vector<Name Job::*> names = names_tested(filter);
  for (const GroupKey key : keys) {
    names.push_back(key == GroupKey::node ? &Job::hosts : member_for(key));
    if (key == GroupKey::process) names.insert(names.end(), {&Job::name, &Job::rule});
  }
  std::erase(names, nullptr);
  return names;
}

Sums sum_jobs(const Selection& selection, const std::vector<GroupKey>& keys) {
  constexpr std::size_t kMostParts = 4;  // Each may hold every group.
  const auto sum = [&](Selection::Part jobs) {
    auto part = std::make_unique<Grouper>(selection, keys);
    part->add(jobs);
    return part;
  };
  auto parts = selection.sum_parts(sum, Grouper(selection, keys).can_join() ? kMostParts : 1);
  for (std::size_t part = 1; part < parts.size(); ++part)
    parts.front()->join(*std::exchange(parts[part], nullptr));
  Sums sums = parts.front()->finish();
  if (const auto key = std::ranges::find(keys, GroupKey::account); key != keys.end())
    mark_parents(selection.ledger().site(), static_cast<std::size_t>(key - keys.begin()), sums.groups);
  return sums;
}

}  // namespace spent::jobs
