#include "cli/jobs/job_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/scan.h"
#include "base/text.h"
#include "cli/shared_options.h"

namespace spent::cli {
namespace {

/// Slurm's own spellings work too.
jobs::Outcome outcome_named(std::string name) {
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (name == "oom") return jobs::Outcome::out_of_memory;
  if (name == "node_fail") return jobs::Outcome::node_failure;
  if (name == "preempted") return jobs::Outcome::requeued;
  std::string choices;
  for (std::size_t index = 0; index < jobs::kOutcomeNames.size(); ++index) {
    if (name == jobs::kOutcomeNames[index]) return static_cast<jobs::Outcome>(index);
    choices.append(index == 0 ? "" : ", ").append(jobs::kOutcomeNames[index]);
  }
  throw UsageError(fmt::format("--state: there is no state {}; choose from {}", excerpt(name), choices));
}

std::optional<jobs::Instant> instant_of(const std::string& text, std::string_view option,
                                        const jobs::Calendar& calendar) {
  if (text.empty()) return std::nullopt;
  const auto time = jobs::parse_iso_time(text);
  if (const auto instant = time ? calendar.instant(*time) : std::nullopt) return instant;
  throw UsageError(
      fmt::format("{}: expected a time such as 2026-03, 2026-03-01 or 2026-03-01T14:30, found {}", option,
                  excerpt(text)));
}

}  // namespace

void JobFilterOptions::declare(Options& options) {
  options.push_back({"--job", &ids, "ID", "Only this job; an array's number stands for all its elements"});
  options.push_back({"--user", &users, "NAME", "Only these users' jobs (a list with commas)"});
  options.push_back({"--group", &groups, "NAME", "Only these groups' jobs"});
  options.push_back({"--account", &accounts, "NAME", "Only these accounts' jobs"});
  options.push_back({"--queue,--partition", &queues, "NAME", "Only jobs in these queues"});
  options.push_back({"--state", &states, "STATE",
                     "Only jobs that ended so: completed, failed, timeout, out_of_memory, cancelled, "
                     "node_failure, requeued, preempted, resized"});
  options.push_back({"--name", &name, "PATTERN", "Only jobs whose whole name matches"});
  options.push_back(
      {"--since", &since, "TIME", "Only use from this time on: 2026-03-01 or 2026-03-01T14:30"});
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
         option_words("--account", accounts) + option_words("--queue", queues) +
         option_words("--state", states) + option_words("--name", {name}) + option_words("--since", {since}) +
         option_words("--until", {until});
}

void SiteOptions::declare(Options& options) {
  options.push_back({"--rate", &given_.rates.core_hour, "PRICE", "The price of a core-hour, to show costs"});
  options.push_back({"--gpu-rate", &given_.rates.gpu_hour, "PRICE", "The price of a GPU-hour"});
  options.push_back({"--capacity", &given_.capacity, "CORES", "The cluster's size, to show utilisation"});
}

const views::accounting::Site& SiteOptions::site() const {
  if (given_.capacity == 0.0) throw UsageError("--capacity takes a number of cores above 0");
  return given_;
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
