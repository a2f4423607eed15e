#include "jobs/axis.h"

#include <algorithm>

#include "jobs/pipelines.h"

namespace spent::jobs {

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
    case GroupKey::qos:
      return &Job::qos;
    case GroupKey::name:
      return &Job::name;
    case GroupKey::cluster:
      return &Job::cluster;
    default:
      return nullptr;
  }
}

Axis::Axis(const Selection& selection, GroupKey key)
    : ledger_(&selection.ledger()), key_(key), member_(member_for(key)) {
  if (key == GroupKey::account && !ledger_->site().parents.empty()) member_ = nullptr;
  if (!is_period(key)) return;
  periods_.emplace(selection, period_of(key), Periods::Weeks::whole);
}

const std::vector<Axis::Run>& Axis::runs(const Job& job) {
  if (member_ != nullptr) {
    runs_.front().first = static_cast<Value>(job.*member_);
  } else if (periods_) {
    find_periods(job);
  } else if (key_ == GroupKey::node) {
    find_nodes(job.hosts);
  } else if (key_ == GroupKey::state) {
    runs_.front().first = static_cast<Value>(job.outcome);
  } else if (key_ == GroupKey::process) {
    runs_.front().first = labels_.intern(task_of(*ledger_, job).name);
  } else {
    const auto [entry, is_new] = lineages_.try_emplace(job.account);
    if (!is_new) return entry->second;
    for (const std::string_view account : ledger_->site().lineage(ledger_->text(job.account)))
      entry->second.push_back({labels_.intern(account)});
    return entry->second;
  }
  return runs_;
}

void Axis::find_periods(const Job& job) {
  runs_.clear();
  if (!job.start) return runs_.push_back({kNoValue});
  const Span span = *job.span();
  const std::size_t first = periods_->index_at(span.start);
  const std::size_t last = std::min(periods_->index_at(span.end - 1), periods_->size() - 1);
  const auto add_end = [&](std::size_t index) {
    runs_.push_back({index, 1, Selection::share_within(job, (*periods_)[index]) / weight(index)});
  };
  add_end(first);
  if (last > first + 1)
    runs_.push_back(
        {first + 1, static_cast<std::uint32_t>(last - first - 1), 1 / static_cast<double>(span.seconds())});
  if (last > first) add_end(last);
}

void Axis::find_nodes(Name hosts) {
  if (std::exchange(listed_, hosts) == hosts) return;
  runs_.clear();
  for (const auto& [first, count, share] : nodes_.ranges(ledger_->text(hosts)))
    runs_.push_back({first, count, share});
  if (runs_.empty()) runs_.push_back({kNoValue});
}

void Axis::describe(Value value, Group& group) const {
  std::string& label = group.labels.emplace_back();
  if (value == kNoValue) {
    if (periods_) group.period.reset();
  } else if (periods_) {
    group.period = (*periods_)[value];
    label = ledger_->calendar().format(group.period->start, key_ == GroupKey::day    ? "%Y-%m-%d"
                                                            : key_ == GroupKey::week ? "%G-W%V"
                                                                                     : "%Y-%m");
  } else if (member_ != nullptr) {
    label = ledger_->text(static_cast<Name>(value));
  } else if (key_ == GroupKey::node) {
    label = nodes_.name(value);
  } else {
    label = key_ == GroupKey::state ? kOutcomeNames[value] : labels_[static_cast<std::uint32_t>(value)];
  }
}

}  // namespace spent::jobs
