#include "terminal/jobs/jobs_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/inputs.h"
#include "analysis/pricing.h"
#include "profile/filter.h"
#include "views/jobs/job_fields.h"

namespace spent::terminal {
namespace {

using jobs::GroupKey;
using jobs::Job;

/// The next of account, user and name that the filter leaves open. At the top, one that all the jobs share
/// is passed over too, so that a user's own jobs open on their names.
std::optional<GroupKey> next_key(const jobs::Selection& selection, const jobs::Filter& filter, bool at_top) {
  const std::vector<const Job*>& all = selection.jobs();
  const auto tells = [&](jobs::Name Job::*member) {
    const jobs::Name dull = at_top && !all.empty() ? all.front()->*member : jobs::Name::unknown;
    return std::ranges::any_of(all, [&](const Job* job) { return job->*member != dull; });
  };
  const bool named = !filter.name.empty() && !at_top;
  const bool of_user = named || (!filter.users.empty() && !at_top);
  if (!of_user && (filter.accounts.empty() || at_top) && tells(&Job::account)) return GroupKey::account;
  if (!of_user && tells(&Job::user)) return GroupKey::user;
  if (!named && tells(&Job::name)) return GroupKey::name;
  return std::nullopt;
}

std::optional<jobs::Instant> start_of(const Job& job) {
  return job.start ? std::optional<jobs::Instant>(*job.start) : std::nullopt;
}

/// A plain name stands for itself.
std::string name_pattern(const std::string& name) {
  const std::string exact = profile::exact_pattern(name);
  return !name.empty() && exact.size() == name.size() + 2 ? name : exact;
}

}  // namespace

JobsModel::JobsModel(JobsSource source) : source_(std::move(source)) {
  find_recordings();
  descend("", source_.filter);
  // Only the list has the jobs that are running or pending.
  if (is_own() || !source_.filter.ids.empty()) level().key.reset();
  if (!source_.filter.ids.empty() && listed().size() == 1) descend(*listed().front());
}

void JobsModel::find_recordings() {
  recorded_.clear();
  for (const auto& [contents, screen] : source_.recordings) {
    try {
      const jobs::Selection found = analysis::jobs_of(contents, logs(), {});
      for (const Job* job : found.jobs()) recorded_[job] = screen;
    } catch (const Error&) {
      continue;  // Its own screen has the warning that says why.
    }
  }
}

const jobs::Selection& JobsModel::selection() {
  std::optional<jobs::Selection>& selection = kept_.back()->selection;
  if (selection) return *selection;
  selection.emplace(ledger(), level().filter);
  if (!level().is_card) return *selection;
  std::vector<const Job*> runs = selection->jobs();
  std::erase_if(runs, [&](const Job* job) {
    return ledger().id_of(*job) != level().filter.ids.front() || start_of(*job) != level().start;
  });
  // A job that has not ended is in no such list, and is shown with its earlier runs.
  if (!runs.empty()) selection = selection->narrowed_to(runs);
  return *selection;
}

const jobs::Group& JobsModel::whole() {
  std::optional<jobs::Group>& whole = kept_.back()->whole;
  // The level's groups will be asked for too, and come with the whole.
  if (!whole && level().key) groups(*level().key);
  if (!whole) whole = jobs::whole_group(selection());
  return *whole;
}

const std::vector<jobs::Group>& JobsModel::groups(GroupKey key) {
  Kept& kept = *kept_.back();
  if (!kept.groups.contains(key)) {
    jobs::Sums sums = sum_jobs(selection(), {key});
    kept.groups[key] = std::move(sums.groups);
    if (!kept.whole) kept.whole = std::move(sums.whole);
  }
  return kept.groups[key];
}

std::vector<const Job*> JobsModel::listed() {
  const jobs::Filter& filter = level().filter;
  const bool with_unfinished =
      logs().is_live || !filter.ids.empty() || std::ranges::any_of(filter.outcomes, jobs::is_unfinished);
  return with_unfinished ? views::accounting::with_unbilled(selection()) : selection().jobs();
}

void JobsModel::push(JobsLevel level) {
  // Made first, since a bad pattern throws.
  auto kept = std::make_unique<Kept>();
  if (!level.is_card) kept->selection.emplace(ledger(), level.filter);
  kept_.push_back(std::move(kept));
  levels_.push_back(std::move(level));
  touch();
}

void JobsModel::descend(std::string crumb, jobs::Filter filter) {
  push({std::move(crumb), std::move(filter)});
  level().key = next_key(selection(), level().filter, levels_.size() == 1);
}

void JobsModel::descend(GroupKey key, const jobs::Group& group) {
  jobs::Filter filter = level().filter;
  const std::string label = group.labels.front();
  const auto* outcome = std::ranges::find(jobs::kOutcomeNames, label.empty() ? "unknown" : label);
  if (key == GroupKey::account) {
    filter.accounts = ledger().site().with_children({label});
  } else if (key == GroupKey::user) {
    filter.users = {label};
  } else if (key == GroupKey::group) {
    filter.groups = {label};
  } else if (key == GroupKey::queue) {
    filter.queues = {label};
  } else if (key == GroupKey::qos) {
    filter.qos = {label};
  } else if (key == GroupKey::name) {
    filter.name = name_pattern(label);
  } else if (key == GroupKey::state && outcome != jobs::kOutcomeNames.end()) {
    filter.outcomes = {static_cast<jobs::Outcome>(outcome - jobs::kOutcomeNames.begin())};
  } else if (is_period(key) && group.period && !label.empty()) {
    filter.since = std::max(group.period->start, filter.since.value_or(INT64_MIN));
    filter.until = std::min(group.period->end, filter.until.value_or(INT64_MAX));
  } else {
    throw Error(fmt::format("Jobs cannot be picked by this {}; b groups them another way.", name_of(key)));
  }
  const bool is_list = !level().key || std::ranges::any_of(filter.outcomes, jobs::is_unfinished);
  descend(fmt::format("{} {}", name_of(key), label.empty() ? "unknown" : label), std::move(filter));
  if (is_list) level().key.reset();
}

void JobsModel::descend(const Job& job) {
  JobsLevel card{.crumb = "job " + views::accounting::short_id(ledger(), job),
                 .filter = level().filter,
                 .is_card = true};
  card.filter.ids = {ledger().id_of(job)};
  card.start = start_of(job);
  push(std::move(card));
}

void JobsModel::ascend() {
  levels_.pop_back();
  kept_.pop_back();
  touch();
}

void JobsModel::refresh() {
  source_.logs = source_.load_again();
  for (std::unique_ptr<Kept>& kept : kept_) *kept = {};
  find_recordings();
  touch();
}

ProfileScreen* JobsModel::recording_of(const Job* job) const {
  const auto found = recorded_.find(job);
  return found == recorded_.end() ? nullptr : found->second;
}

std::vector<const Job*> JobsModel::recorded() {
  std::vector<const Job*> found;
  if (has_recordings())
    std::ranges::copy_if(selection().jobs(), std::back_inserter(found),
                         [&](const Job* job) { return recorded_.contains(job); });
  return found;
}

views::accounting::Screen JobsModel::screen(Output& out, const views::Terminal& terminal) const {
  return {out, terminal, analysis::logs_name(logs()), logs().format};
}

std::string JobsModel::command(analysis::JobsRequest request, const std::string& sort) const {
  request.filter = levels_.back().filter;
  return source_.command(request, ledger().calendar(), sort);
}

}  // namespace spent::terminal
