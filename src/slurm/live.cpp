#include "slurm/live.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "base/scan.h"
#include "base/text.h"
#include "formats/load.h"
#include "slurm/cluster.h"
#include "slurm/queue.h"
#include "slurm/sacct.h"

namespace spent::slurm {
namespace {

/// Slurm's states for the outcomes; none if it could then leave out a run that passes the filter.
std::vector<std::string> states_of(const jobs::Filter& filter) {
  using enum jobs::Outcome;
  constexpr std::pair<jobs::Outcome, const char*> kStates[] = {
      {completed, "CD"},    {failed, "F"},           {timeout, "TO,DL"}, {out_of_memory, "OOM"},
      {cancelled, "CA,RV"}, {node_failure, "NF,BF"}, {preempted, "PR"}};
  // It goes by the state in the period, and a run may end after that.
  if (filter.until || filter.outcomes.empty()) return {};
  std::vector<std::string> states = {"RS"};  // The earlier parts of a resized run.
  for (const jobs::Outcome outcome : filter.outcomes) {
    const auto* known = std::ranges::find(kStates, outcome, [](const auto& pair) { return pair.first; });
    if (known == std::end(kStates)) return {};
    states.emplace_back(known->second);
  }
  return states;
}

std::vector<std::string> narrowing_options(const jobs::Filter& filter) {
  std::vector<std::string> options;
  add_list(options, "--user=", filter.users);
  add_list(options, "--group=", filter.groups);
  add_list(options, "--accounts=", filter.accounts);
  add_list(options, "--partition=", filter.queues);
  add_list(options, "--qos=", filter.qos);
  add_list(options, "--jobs=", filter.ids);
  if (filter.ids.empty()) add_list(options, "--state=", states_of(filter));
  // Slurm knows no patterns.
  const auto is_literal = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (!filter.name.empty() && std::ranges::all_of(filter.name, is_literal))
    options.push_back("--name=" + filter.name);
  return options;
}

/// Slurm also finds an element of an array by an id of its own, or in a range that is still waiting.
void add_listed_ids(jobs::Filter& filter, const jobs::Ledger& ledger) {
  const auto is_listed = [&](const std::string& id) {
    const jobs::Selection named(ledger, {.ids = {id}});
    return !named.jobs().empty() || !named.unbilled().empty();
  };
  if (std::ranges::all_of(filter.ids, is_listed)) return;
  for (std::size_t index = 0; index < ledger.size(); ++index)
    filter.ids.push_back(ledger.id_of(ledger[index]));
  for (const jobs::LeftOut& row : ledger.left_out()) filter.ids.push_back(ledger.id_of(row.job));
}

bool shows_one_user_at_most(const jobs::Ledger& ledger) {
  for (std::size_t index = 1; index < ledger.size(); ++index) {
    if (ledger[index].user != ledger[0].user) return false;
  }
  return true;
}

}  // namespace

formats::Contents ask_for_jobs(Question& question, formats::ReadOptions reading) {
  for (const std::string& id : question.filter.ids) {
    if (!is_job_id(id))
      throw UsageError(excerpt(id) + " is no id of a Slurm job, such as 1234, 1234_7 or 1234+1");
  }
  const bool is_own = !question.all_users && question.filter.ids.empty() && question.filter.users.empty();
  jobs::Site site = reading.site ? reading.site() : jobs::Site();
  const std::optional<double> stated_capacity = site.capacity;
  // Each question to a controller that is down takes seconds, so the first decides.
  const auto [cluster, private_data] = ask_settings();
  if (!cluster.empty()) {
    add_nodes(site);
    if (question.filter.ids.empty()) add_account_tree(site, cluster);
    if (question.with_allocations) add_allocations(site);
  }
  if (!question.all_users) site.capacity = stated_capacity;
  question.filter.accounts = site.with_children(question.filter.accounts);
  jobs::Filter filter = question.filter;
  if (is_own) filter.users = {std::to_string(::getuid())};

  SacctQuery query{narrowing_options(filter), true};
  site.has_every_job = query.options.empty();
  if (filter.users.empty()) query.options.emplace_back("--allusers");
  if (!question.all_users) query.patience = std::chrono::minutes(2);
  const jobs::Instant now = std::time(nullptr);
  if (filter.ids.empty() && filter.since >= now) throw UsageError("the period starts in the future");
  if (filter.ids.empty())
    std::ranges::copy(period_options({*filter.since, std::min(filter.until.value_or(now + 1), now + 1)}),
                      std::back_inserter(query.options));

  // The queue comes first, so that a job that ends in between is seen to have ended.
  const bool wants_queue = filter.until.value_or(now) >= now;
  const std::optional<Queue> queue =
      wants_queue && !cluster.empty() ? std::optional<Queue>(filter) : std::nullopt;
  std::string dump = ask_sacct(query);
  if (queue) dump += queue->dump();
  reading.format = "sacct";
  reading.site = [&site] { return site; };
  Input input = Input::from_bytes(dump, "sacct");
  formats::Contents logs = formats::load(input, reading);
  logs.is_live = true;
  logs.name = is_own ? "Your jobs" : cluster.empty() ? "Slurm" : cluster;

  if (queue) queue->update(*logs.jobs, logs.warnings);
  if (wants_queue && (!queue || !queue->complaint().empty()))
    logs.warnings.push_back(
        {"Slurm's controller does not answer, so running and pending jobs may be missing, and their use and "
         "reasons are unknown"});
  if (!filter.ids.empty()) add_listed_ids(question.filter, *logs.jobs);
  const bool may_hide = !is_own && !cluster.empty() && ::getuid() != 0 &&
                        (question.all_users ? shows_one_user_at_most(*logs.jobs)
                                            : logs.jobs->size() + logs.jobs->left_out().size() == 0);
  if (may_hide && contains(private_data, "jobs"))
    logs.warnings.push_back(
        {"this site hides other users' jobs (PrivateData), so only your own are here; an administrator, or "
         "an account's coordinator, sees more"});
  return logs;
}

void add_local_cluster(jobs::Ledger& ledger) {
  if (ledger.size() == 0 || ledger[0].scheduler != jobs::Scheduler::slurm ||
      ledger[0].cluster == jobs::Name::unknown)
    return;
  const std::string_view cluster = ledger.text(ledger[0].cluster);
  if (ask_settings().cluster != cluster) return;
  for (std::size_t index = 1; index < ledger.size(); ++index) {
    if (ledger[index].cluster != ledger[0].cluster && ledger[index].cluster != jobs::Name::unknown) return;
  }
  if (!ledger.site().capacity) add_nodes(ledger.site());
  add_account_tree(ledger.site(), cluster);
}

bool is_job_id(std::string_view text) {
  if (!take_integer<std::uint32_t>(text)) return false;
  return text.empty() ||
         ((take_prefix(text, "_") || take_prefix(text, "+")) && parse_integer<std::uint32_t>(text));
}

}  // namespace spent::slurm
