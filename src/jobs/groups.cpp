#include "jobs/groups.h"

#include <absl/container/flat_hash_map.h>

#include "base/buckets.h"
#include "base/prefetch.h"
#include "base/string_pool.h"
#include "jobs/hosts.h"
#include "jobs/periods.h"

namespace spent::jobs {
namespace {

/// The part of a job that has one value of a key.
struct Part {
  std::uint32_t value = 0;
  double share = 1;
};
constexpr std::uint32_t kNoValue = UINT32_MAX;

Name Job::*member_for(GroupKey key) {
  switch (key) {
    case GroupKey::user:
      return &Job::user;
    case GroupKey::group:
      return &Job::group;
    case GroupKey::account:
      return &Job::account;
    case GroupKey::queue:
      return &Job::queue;
    case GroupKey::name:
      return &Job::name;
    case GroupKey::cluster:
      return &Job::cluster;
    default:
      return nullptr;
  }
}

/// Divides jobs among the values of one key.
class Axis {
 public:
  Axis(const Selection& selection, GroupKey key)
      : ledger_(&selection.ledger()), key_(key), member_(member_for(key)) {
    if (is_period(key)) periods_.emplace(selection, key == GroupKey::day ? Period::day : Period::month);
  }

  /// Valid until the next call.
  const std::vector<Part>& parts(const Job& job) {
    if (member_ != nullptr) {
      parts_.front().value = static_cast<std::uint32_t>(job.*member_);
      return parts_;
    }
    if (key_ == GroupKey::node) return node_parts(job.hosts);
    parts_.clear();
    if (key_ == GroupKey::state) {
      parts_.push_back({static_cast<std::uint32_t>(job.outcome)});
    } else if (!job.start) {
      parts_.push_back({kNoValue});
    } else {
      periods_->split(job, [&](std::size_t index, double share) {
        parts_.push_back({static_cast<std::uint32_t>(index), share});
      });
    }
    return parts_;
  }

  void describe(std::uint32_t value, Group& group) const {
    std::string& label = group.labels.emplace_back();
    if (value == kNoValue) {
      if (periods_) group.period.reset();
    } else if (periods_) {
      group.period = (*periods_)[value];
      label = ledger_->calendar().format(group.period->start, key_ == GroupKey::day ? "%Y-%m-%d" : "%Y-%m");
    } else if (member_ != nullptr) {
      label = ledger_->text(Name{value});
    } else {
      label = key_ == GroupKey::node ? nodes_[value] : kOutcomeNames[value];
    }
  }

 private:
  const std::vector<Part>& node_parts(Name hosts) {
    if (hosts == expanded_) return parts_;
    expanded_ = hosts;
    parts_.clear();
    for (const HostShare& host : expand_hosts(ledger_->text(hosts))) {
      parts_.push_back({nodes_.intern(host.host), host.share});
    }
    if (parts_.empty()) parts_.push_back({kNoValue});
    return parts_;
  }

  const Ledger* ledger_;
  GroupKey key_;
  Name Job::*member_;
  std::optional<Periods> periods_;
  StringPool nodes_;
  Name expanded_{};
  std::vector<Part> parts_{Part{kNoValue}};
};

/// The sums of many groups outgrow the caches, so they are fetched for a batch of jobs before any is added.
class Grouper {
 public:
  Grouper(const Selection& selection, const std::vector<GroupKey>& keys) : selection_(selection) {
    axes_.reserve(keys.size());
    for (const GroupKey key : keys) {
      axes_.emplace_back(selection, key);
      by_period_ = by_period_ || is_period(key);
    }
    waits_.reserve(selection.jobs().size());
  }

  void add(const Job& job) {
    // The shares of periods already leave out what lies beyond the selection's window.
    const double inside = by_period_ ? 1 : selection_.share_of(job);
    const std::vector<Part>& seconds = axes_.size() > 1 ? axes_[1].parts(job) : whole_;
    for (const Part& first : axes_[0].parts(job)) {
      for (const Part& second : seconds) {
        const std::uint32_t index = index_of(first.value, second.value);
        prefetch(groups_[index].usage);
        batch_.push_back({&job, index, inside * first.share * second.share});
        if (batch_.size() == kBatch) add_batch();
      }
    }
  }

  std::vector<Group> finish() {
    add_batch();
    const Buckets waits(
        groups_.size(), waits_.size(), [&](std::size_t at) { return waits_[at].group; },
        [&](std::size_t at) { return waits_[at].seconds; });
    std::vector<double> seconds;
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      seconds.assign(waits[index].begin(), waits[index].end());
      groups_[index].waits = Waits::of(seconds);
    }
    return std::move(groups_);
  }

 private:
  static constexpr std::size_t kBatch = 32;
  struct Placed {
    const Job* job;
    std::uint32_t group;
    double share;
  };
  struct Wait {
    std::uint32_t group;
    std::uint32_t seconds;
  };

  void add_batch() {
    for (const auto& [job, group, share] : batch_) {
      groups_[group].usage.add(*job, share);
      if (const auto wait = job->wait_seconds()) waits_.push_back({group, static_cast<std::uint32_t>(*wait)});
    }
    batch_.clear();
  }

  std::uint32_t index_of(std::uint32_t first, std::uint32_t second) {
    const auto [entry, is_new] = indices_.try_emplace(std::pair(first, second), groups_.size());
    if (is_new) {
      Group& group = groups_.emplace_back();
      group.period = selection_.period();
      axes_[0].describe(first, group);
      if (axes_.size() > 1) axes_[1].describe(second, group);
    }
    return entry->second;
  }

  const Selection& selection_;
  const std::vector<Part> whole_{Part{}};
  std::vector<Axis> axes_;
  bool by_period_ = false;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> indices_;
  std::vector<Group> groups_;
  std::vector<Placed> batch_;
  std::vector<Wait> waits_;
};

}  // namespace

std::vector<Name Job::*> names_needed(const Filter& filter, const std::vector<GroupKey>& keys) {
  std::vector<Name Job::*> names = names_tested(filter);
  for (const GroupKey key : keys) names.push_back(key == GroupKey::node ? &Job::hosts : member_for(key));
  std::erase(names, nullptr);
  return names;
}

std::vector<Group> group_jobs(const Selection& selection, const std::vector<GroupKey>& keys) {
  Grouper grouper(selection, keys);
  for (const Job* job : selection.jobs()) grouper.add(*job);
  return grouper.finish();
}

}  // namespace spent::jobs
