#include "jobs/groups.h"

#include <absl/container/flat_hash_map.h>

#include <map>
#include <memory>
#include <set>

#include "base/columns.h"
#include "base/prefetch.h"
#include "jobs/axis.h"
#include "jobs/group_waits.h"
#include "jobs/sweep.h"

namespace spent::jobs {
namespace {

Group with_waits(Group whole, const Selection& selection) {
  std::vector<std::uint32_t> all;
  std::vector<std::uint32_t> eligible;
  all.reserve(selection.jobs().size());
  for (const Job* job : selection.jobs()) {
    if (const auto wait = job->wait_seconds()) all.push_back(static_cast<std::uint32_t>(*wait));
    if (const auto wait = job->eligible_wait_seconds())
      append_to(eligible, static_cast<std::uint32_t>(*wait));
  }
  whole.waits = Waits::of(std::move(all));
  whole.eligible_waits = Waits::of(std::move(eligible));
  return whole;
}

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
    whole_.add(later.whole_);
    std::vector<std::uint32_t> indices;
    indices.reserve(later.tallies_.size());
    for (std::size_t index = 0; index < later.tallies_.size(); ++index) {
      const Tally& added = later.tallies_[index];
      indices.push_back(index_of(added.along, added.across));
      tallies_[indices.back()].usage.add(added.usage);
    }
    waits_.join(later.waits_, indices);
    eligible_waits_.join(later.eligible_waits_, indices);
    for (const auto& [across, stretches] : later.stretches_)
      std::ranges::copy(stretches, std::back_inserter(stretches_[across]));
  }

  Sums finish() {
    constexpr std::size_t kWorthAThread = 1 << 14;
    Sums sums;
    in_parallel(2, selection_.jobs().size() < kWorthAThread ? 1 : selection_.ledger().threads(),
                [&](std::size_t task) {
                  if (task == 0) {
                    sums.groups = finish_groups();
                  } else {
                    sums.whole = with_waits({.period = selection_.period(), .usage = whole_}, selection_);
                  }
                });
    return sums;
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
    Usage usage;
  };

  std::vector<Group> finish_groups() {
    waits_.sort_into(tallies_.size());
    eligible_waits_.sort_into(tallies_.size());
    std::vector<Group> groups;
    std::vector<bool> swept;
    for (const auto& [across, stretches] : stretches_) {
      sweep(stretches, selection_.ledger().tariff(), [&, key = across](const Segment& segment) {
        for (Axis::Value value = segment.first; value < segment.end; ++value) {
          const std::uint32_t index = index_of(value, key);
          tallies_[index].usage.add(segment.usage, axes_[along_].weight(value));
          groups.resize(tallies_.size());
          swept.resize(tallies_.size());
          swept[index] = true;
          groups[index].waits = waits_.of_group(index, &segment.waits);
          groups[index].eligible_waits = eligible_waits_.of_group(index, &segment.eligible_waits);
        }
      });
    }
    groups.resize(tallies_.size());
    swept.resize(tallies_.size());
    for (std::size_t index = 0; index < groups.size(); ++index) {
      Group& group = groups[index];
      group.period = selection_.period();
      group.usage = tallies_[index].usage;
      for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        axes_[axis].describe(axis == along_ ? tallies_[index].along : tallies_[index].across, group);
      if (swept[index]) continue;
      group.waits = waits_.of_group(index);
      group.eligible_waits = eligible_waits_.of_group(index);
    }
    return groups;
  }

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
        prefetch(tallies_[index].usage);
        placed_.push_back({&job, index, share * run.density * axes_[along_].weight(value)});
      }
    }
  }

  void add_placed(Selection::Part batch) {
    auto placed = placed_.begin();
    for (const Job* job : batch) {
      const Usage usage = Usage::of(*job, selection_.ledger().tariff());
      whole_.add(usage, selection_.share_of(*job));

      for (; placed != placed_.end() && placed->job == job; ++placed) {
        tallies_[placed->group].usage.add(usage, placed->share);
        waits_.add(placed->group, job->wait_seconds());
        eligible_waits_.add(placed->group, job->eligible_wait_seconds());
      }
    }
  }

  std::uint32_t index_of(Axis::Value along, Axis::Value across) {
    const auto [entry, is_new] = indices_.try_emplace(std::pair(along, across), tallies_.size());
    if (is_new) tallies_.push_back({along, across});
    return entry->second;
  }

  const Selection& selection_;
  std::vector<Axis> axes_;
  std::size_t along_ = 0;
  bool by_period_ = false;
  absl::flat_hash_map<std::pair<Axis::Value, Axis::Value>, std::uint32_t> indices_;
  Blocks<Tally> tallies_;
  Usage whole_;
  // Of the jobs that are in no stretch.
  GroupWaits waits_;
  GroupWaits eligible_waits_;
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
