#include "jobs/groups.h"

#include <absl/container/flat_hash_map.h>

#include <map>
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

  void add(const Job& job) {
    // The shares of periods already leave out what lies beyond the selection's window.
    const double inside = by_period_ ? 1 : selection_.share_of(job);
    const std::vector<Axis::Run>& runs = axes_[along_].runs(job);
    if (axes_.size() == 1) return add_along(job, runs, 0, inside);
    Axis& across = axes_[1 - along_];
    for (const Axis::Run& run : across.runs(job)) {
      for (Axis::Value value = run.first; value < run.first + run.count; ++value)
        add_along(job, runs, value, inside * run.density * across.weight(value));
    }
  }

  std::vector<Group> finish() {
    add_batch();
    for (const auto& [across, stretches] : stretches_) {
      sweep(stretches, selection_.ledger().tariff(), [&, key = across](const Segment& segment) {
        for (Axis::Value value = segment.first; value < segment.end; ++value) {
          const std::uint32_t index = index_of(value, key);
          groups_[index].usage.add(segment.usage, axes_[along_].weight(value));
          waits_[index].write_to(groups_[index], &segment);
        }
      });
    }
    for (std::size_t index = 0; index < groups_.size(); ++index) waits_[index].write_to(groups_[index]);
    return std::move(groups_);
  }

 private:
  static constexpr std::size_t kBatch = 32;
  /// A shorter run is quicker added value by value.
  static constexpr std::uint32_t kLeastSwept = 4;
  struct Placed {
    const Job* job;
    std::uint32_t group;
    double share;
  };
  void add_along(const Job& job, const std::vector<Axis::Run>& runs, Axis::Value across, double share) {
    for (const Axis::Run& run : runs) {
      if (run.count >= kLeastSwept) {
        stretches_[across].push_back({&job, run.first, run.first + run.count, share * run.density});
        continue;
      }
      for (Axis::Value value = run.first; value < run.first + run.count; ++value) {
        // The sums of many groups outgrow the caches, so they are fetched for a batch before any is added.
        const std::uint32_t index = index_of(value, across);
        prefetch(groups_[index].usage);
        batch_.push_back({&job, index, share * run.density * axes_[along_].weight(value)});
        if (batch_.size() == kBatch) add_batch();
      }
    }
  }

  void add_batch() {
    for (const auto& [job, group, share] : batch_) {
      groups_[group].usage.add(Usage::of(*job, selection_.ledger().tariff()), share);
      waits_[group].add(*job);
    }
    batch_.clear();
  }

  std::uint32_t index_of(Axis::Value along, Axis::Value across) {
    const auto [entry, is_new] = indices_.try_emplace(std::pair(along, across), groups_.size());
    if (is_new) {
      Group& group = groups_.emplace_back();
      waits_.emplace_back();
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
  std::vector<GroupWaits> waits_;  ///< Of each group's jobs that are not in a stretch.
  std::map<Axis::Value, std::vector<Stretch>> stretches_;
  std::vector<Placed> batch_;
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

Group whole_group(const Selection& selection) {
  Group whole{.period = selection.period()};
  GroupWaits waits;
  waits.all.reserve(selection.jobs().size());
  for (const Job* job : selection.jobs()) {
    whole.usage.add(selection, *job);
    waits.add(*job);
  }
  waits.write_to(whole);
  return whole;
}

std::vector<Name Job::*> names_needed(const Filter& filter, const std::vector<GroupKey>& keys) {
  std::vector<Name Job::*> names = names_tested(filter);
  for (const GroupKey key : keys) {
    names.push_back(key == GroupKey::node ? &Job::hosts : member_for(key));
    if (key == GroupKey::process) names.insert(names.end(), {&Job::name, &Job::rule});
  }
  std::erase(names, nullptr);
  return names;
}

std::vector<Group> group_jobs(const Selection& selection, const std::vector<GroupKey>& keys) {
  Grouper grouper(selection, keys);
  for (const Job* job : selection.jobs()) grouper.add(*job);
  std::vector<Group> groups = grouper.finish();
  if (const auto key = std::ranges::find(keys, GroupKey::account); key != keys.end())
    mark_parents(selection.ledger().site(), static_cast<std::size_t>(key - keys.begin()), groups);
  return groups;
}

}  // namespace spent::jobs
