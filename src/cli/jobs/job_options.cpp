#include "cli/jobs/job_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ctime>
#include <filesystem>

#include "analysis/jobs.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/detect.h"
#include "slurm/live.h"

namespace spent::cli {
namespace {

/// Slurm's own spellings work too.
jobs::Outcome outcome_named(std::string name) {
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (name == "oom") return jobs::Outcome::out_of_memory;
  if (name == "node_fail") return jobs::Outcome::node_failure;
  std::string choices;
  for (std::size_t index = 0; index < jobs::kOutcomeNames.size(); ++index) {
    if (name == jobs::kOutcomeNames[index]) return static_cast<jobs::Outcome>(index);
    choices.append(index == 0 ? "" : ", ").append(jobs::kOutcomeNames[index]);
  }
  throw UsageError(fmt::format("--state: there is no state {}; choose from {}", excerpt(name), choices));
}

bool is_readable_input(const std::string& path) {
  try {
    Input input = Input::open(path);
    const formats::Format& format = formats::detect(input, "");
    // A job's output may look like anything.
    return !format.loose;
  } catch (const Error&) {
    return false;
  }
}

std::optional<std::string> job_named_by(const std::string& argument) {
  std::error_code ignored;
  const bool exists = std::filesystem::exists(argument, ignored);
  if (slurm::is_job_id(argument)) return exists ? std::nullopt : std::optional(argument);
  std::string_view name = base_name(argument);
  if (!take_prefix(name, "slurm-") || !(name.ends_with(".out") || name.ends_with(".err")))
    return std::nullopt;
  name = take_until(name, '.');
  return slurm::is_job_id(name) && !(exists && is_readable_input(argument)) ? std::optional<std::string>(name)
                                                                            : std::nullopt;
}

}  // namespace

std::optional<jobs::Instant> instant_of(const std::string& text, std::string_view option,
                                        const jobs::Calendar& calendar) {
  if (text.empty()) return std::nullopt;
  if (const auto instant = calendar.read(text, std::time(nullptr))) return instant;
  throw UsageError(
      fmt::format("{}: expected a time such as 2026-03, 2026-03-01 or 2026-03-01T14:30, or 7d, 12h, "
                  "now-7days, yesterday or last-month, found {}",
                  option, excerpt(text)));
}

void JobFilterOptions::declare(Options& options) {
  options.push_back({"--job", &ids, "ID", "Only this job; an array's number stands for all its elements"});
  options.push_back({"--user", &users, "NAME", "Only these users' jobs (a list with commas)"});
  options.push_back({"--group", &groups, "NAME", "Only these groups' jobs"});
  options.push_back({"--account", &accounts, "NAME", "Only these accounts' jobs"});
  options.push_back({"--queue,--partition", &queues, "NAME", "Only jobs in these queues"});
  options.push_back({"--qos", &qos, "NAME", "Only jobs of these qualities of service"});
  options.push_back(
      {"--state", &states, "STATE",
       "Only jobs in these states: running, pending, completed, failed, timeout, out_of_memory, cancelled, "
       "node_failure, requeued, preempted, resized"});
  options.push_back({"--name", &name, "PATTERN", "Only jobs whose whole name matches"});
  options.push_back(
      {"--since", &since, "TIME", "Only use from this time on: 2026-03-01, 7d, yesterday or last-month"});
  options.push_back({"--until", &until, "TIME", "Only use before this time; a date means its first moment"});
}

jobs::Filter JobFilterOptions::filter(const std::string& time_zone) const {
  const jobs::Calendar calendar(time_zone);
  check_pattern(name, "--name");
  jobs::Filter filter{.ids = split_commas(ids),
                      .users = split_commas(users),
                      .groups = split_commas(groups),
                      .accounts = split_commas(accounts),
                      .queues = split_commas(queues),
                      .qos = split_commas(qos),
                      .name = name,
                      .since = instant_of(since, "--since", calendar),
                      .until = instant_of(until, "--until", calendar)};
  for (const std::string& state : split_commas(states)) filter.outcomes.push_back(outcome_named(state));
  if (filter.since && filter.until && *filter.until <= *filter.since) {
    throw UsageError("--until must be later than --since; for one day, give the next day as --until");
  }
  return filter;
}

std::string JobFilterOptions::arguments() const {
  return option_words("--job", ids) + option_words("--user", users) + option_words("--group", groups) +
         option_words("--account", accounts) + option_words("--queue", queues) + option_words("--qos", qos) +
         option_words("--state", states) + option_words("--name", {name}) + option_words("--since", {since}) +
         option_words("--until", {until});
}

void JobOptions::declare(Options& options) {
  options.push_back({"-a,--all-users", &all_users, "", "Ask Slurm for every user's jobs, not just your own"});
  filter.declare(options);
  site.declare(options);
}

LoadedJobs JobOptions::load(const std::vector<std::string>& paths, InputOptions input,
                            jobs::Filter wanted) const {
  input.site = site.reader();
  if (!paths.empty()) {
    LoadedJobs loaded{input.read(paths, analysis::load_logs), std::move(wanted)};
    add_what_slurm_knows(loaded.logs, loaded.filter);
    return loaded;
  }
  if (wanted.ids.empty() && !wanted.since)
    wanted.since = wanted.until.value_or(std::time(nullptr)) - kUsualPeriod;
  const bool is_own = !all_users && wanted.ids.empty() && wanted.users.size() <= 1;
  slurm::Question question{.filter = std::move(wanted), .all_users = all_users};
  question.with_allocations = all_users || (is_own && question.filter.users.empty());
  formats::Contents logs = input.read(paths, [&](const auto& /*paths*/, const formats::ReadOptions& reading) {
    return slurm::ask_for_jobs(question, reading);
  });
  return {std::move(logs), std::move(question.filter), is_own};
}

std::string JobOptions::arguments() const {
  return (all_users ? " --all-users" : "") + filter.arguments() + site.arguments();
}

void add_what_slurm_knows(formats::Contents& logs, jobs::Filter& filter) {
  slurm::add_local_cluster(*logs.jobs);
  filter.accounts = logs.jobs->site().with_children(filter.accounts);
}

std::vector<std::string> jobs_named_by(const std::vector<std::string>& arguments) {
  std::vector<std::string> ids;
  for (const std::string& argument : arguments) {
    const std::optional<std::string> id = job_named_by(argument);
    if (!id) return {};
    ids.push_back(*id);
  }
  return ids;
}

Option time_zone_option(std::string& zone) {
  return {"--timezone", &zone, "ZONE",
          "The cluster's time zone, such as Europe/Brussels (default: this machine's)"};
}

std::vector<std::string> split_commas(const std::vector<std::string>& values) {
  std::vector<std::string> items;
  for (std::string_view list : values) {
    while (!list.empty()) items.emplace_back(trim(take_until(list, ',')));
  }
  return items;
}

}  // namespace spent::cli
