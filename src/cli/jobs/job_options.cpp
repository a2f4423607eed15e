#include "cli/jobs/job_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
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

/// The option of `spent jobs` that lists the values of the first filter that no job passes.
std::string_view listing_for(const jobs::Ledger& ledger, const jobs::Filter& filter) {
  const std::pair<jobs::Filter, std::string_view> parts[] = {
      {{.users = filter.users}, "--by user"},
      {{.groups = filter.groups}, "--by group"},
      {{.accounts = filter.accounts}, "--by account"},
      {{.queues = filter.queues}, "--by queue"},
      {{.outcomes = filter.outcomes}, "--by state"},
      {{.name = filter.name}, "--by name"},
      {{.since = filter.since, .until = filter.until}, "--by day"}};
  for (const auto& [part, listing] : parts) {
    if (jobs::Selection(ledger, part).jobs().empty()) return listing;
  }
  return "--list";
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
                     "node_failure, requeued"});
  options.push_back({"--name", &name, "PATTERN", "Only jobs whose whole name matches"});
  options.push_back(
      {"--since", &since, "TIME", "Only use from this time on: 2026-03-01 or 2026-03-01T14:30"});
  options.push_back({"--until", &until, "TIME", "Only use before this time; a date means its first moment"});
}

jobs::Filter JobFilterOptions::filter(const jobs::Calendar& calendar) const {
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
         option_words("--state", states) + option_words(name_option, {name}) +
         option_words("--since", {since}) + option_words("--until", {until});
}

std::string JobFilterOptions::explain_no_match(const formats::Contents& logs) const {
  const std::string cause = fmt::format("{}: no finished job matches{}", logs_name(logs), arguments());
  if (logs.jobs->size() == 0) return visible(cause + "; the logs hold none at all");
  return visible(fmt::format("{}; spent jobs {} {} shows what there is", cause,
                             logs.paths.size() == 1 ? shell_word(logs.paths.front()) : "FILE…",
                             listing_for(*logs.jobs, filter(logs.jobs->calendar()))));
}

void RateOptions::declare(Options& options) {
  options.push_back({"--rate", &given_.core_hour, "PRICE", "The price of a core-hour, to show costs"});
  options.push_back({"--gpu-rate", &given_.gpu_hour, "PRICE", "The price of a GPU-hour"});
}

Option time_zone_option(std::string& zone) {
  return {"--timezone", &zone, "ZONE",
          "The cluster's time zone, such as Europe/Brussels (default: this machine's)"};
}

Option capacity_option(std::optional<double>& cores) {
  return {"--capacity", &cores, "CORES", "The cluster's size, to show utilisation"};
}

std::optional<double> checked_capacity(std::optional<double> cores) {
  if (cores == 0.0) throw UsageError("--capacity takes a number of cores above 0");
  return cores;
}

std::vector<std::string> split_commas(const std::vector<std::string>& values) {
  std::vector<std::string> items;
  for (std::string_view list : values) {
    while (!list.empty()) items.emplace_back(trim(take_until(list, ',')));
  }
  return items;
}

std::string logs_name(const formats::Contents& contents) {
  const std::size_t files = contents.paths.size();
  if (files <= 1) return contents.name;
  if (contents.name != contents.paths.front())
    return fmt::format("{} ({})", contents.name, count_of(files, "file"));
  return fmt::format("{} and {} more", contents.name, format_count(files - 1));
}

}  // namespace spent::cli
