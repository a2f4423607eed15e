#include "analysis/jobs.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "analysis/inputs.h"
#include "base/remedy.h"
#include "base/text.h"
#include "formats/load.h"
#include "views/jobs/left_out.h"

namespace spent::analysis {
namespace {

/// The key of the first part of the filter that no job passes.
std::optional<jobs::GroupKey> unmatched_key(const jobs::Ledger& ledger, const jobs::Filter& filter) {
  using enum jobs::GroupKey;
  const std::pair<jobs::Filter, jobs::GroupKey> parts[] = {
      {{.users = filter.users}, user},
      {{.groups = filter.groups}, group},
      {{.accounts = filter.accounts}, account},
      {{.queues = filter.queues}, queue},
      {{.qos = filter.qos}, qos},
      {{.outcomes = filter.outcomes}, state},
      {{.name = filter.name}, name},
      {{.since = filter.since, .until = filter.until}, day}};
  for (const auto& [part, key] : parts) {
    if (jobs::Selection(ledger, part).jobs().empty()) return key;
  }
  return std::nullopt;
}

}  // namespace

views::accounting::View view_for(const JobsRequest& request) {
  using enum views::accounting::View;
  if (request.advise) return advice;
  if (request.compare) return comparison;
  if (request.list) return list;
  if (!request.keys.empty()) return groups;
  return !request.filter.ids.empty() ? cards : request.is_own ? own_summary : summary;
}

formats::Needs needs_of(const JobsRequest& request) {
  if (request.keys.empty() || request.compare) return {};
  return {.only_names = jobs::names_needed(request.filter, request.keys),
          .only_counts = request.filter == jobs::Filter()};
}

formats::Contents load_logs(const std::vector<std::string>& paths, const formats::ReadOptions& reading) {
  std::vector<formats::Contents> loaded = formats::load(paths, reading);
  for (const formats::Contents& contents : loaded) require_model(contents, formats::Model::jobs);
  return std::move(loaded.front());
}

std::string describe_filter(const jobs::Filter& filter, const jobs::Calendar& calendar) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view what, const std::vector<std::string>& values) {
    if (!values.empty()) parts.push_back(fmt::format("{} {}", what, absl::StrJoin(values, " or ")));
  };
  std::vector<std::string> states;
  states.reserve(filter.outcomes.size());
  for (const jobs::Outcome outcome : filter.outcomes) states.emplace_back(name_of(outcome));
  add("job", filter.ids);
  add("user", filter.users);
  add("group", filter.groups);
  add("account", filter.accounts);
  add("queue", filter.queues);
  add("QOS", filter.qos);
  add("state", states);
  if (!filter.name.empty()) add("name", {filter.name});
  if (filter.since) add("since", {calendar.format(*filter.since, "%Y-%m-%d %H:%M")});
  if (filter.until) add("until", {calendar.format(*filter.until, "%Y-%m-%d %H:%M")});
  return absl::StrJoin(parts, ", ");
}

std::string explain_no_match(const formats::Contents& logs, const jobs::Filter& filter) {
  const std::string cause = fmt::format("{}: no finished job matches {}", logs_name(logs),
                                        describe_filter(filter, logs.jobs->calendar()));
  const std::string unbilled =
      views::accounting::left_out_words(jobs::Selection(*logs.jobs, filter).left_out());
  if (!unbilled.empty()) return visible(cause + ", only " + unbilled);
  if (logs.is_live && !filter.ids.empty())
    return visible(fmt::format("Slurm has no job {} that you may see", absl::StrJoin(filter.ids, " or ")));
  if (logs.is_live) return visible(cause);
  if (logs.jobs->size() == 0) return visible(cause + "; the logs hold none at all");
  const std::string file = logs.paths.size() == 1 ? logs.paths.front() : "";
  const std::optional<jobs::GroupKey> key = unmatched_key(*logs.jobs, filter);
  return visible(key ? with_remedy(cause, Remedy::list_values, {file, std::string(name_of(*key))})
                     : with_remedy(cause, Remedy::list_jobs, {file}));
}

}  // namespace spent::analysis
