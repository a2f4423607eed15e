#include "cli/explore/wording.h"

#include <algorithm>

#include "base/text.h"
#include "cli/jobs/job_options.h"
#include "profile/prices.h"
#include "views/profile/top_table.h"

namespace spent::cli {
namespace {

using terminal::ProfileQuestion;
using View = ProfileQuestion::View;

bool is_price(std::string_view metric) {
  return metric == profile::kCoreHoursMetric || metric == profile::kIdleCoreHoursMetric ||
         metric == profile::kCostMetric;
}

std::string profile_command(const ProfileQuestion& question, const std::string& words) {
  switch (question.view) {
    case View::summary:
      break;
    case View::flame:
      if (!question.inverted) return "spent export" + words + " --to svg -o flame.svg";
      [[fallthrough]];
    case View::tree:
      return "spent tree" + words + (question.inverted ? " --inverted" : "");
    case View::top:
      return "spent top" + words +
             (question.grouping == profile::Grouping::function
                  ? ""
                  : fmt::format(" --by {}", views::grouping_name(question.grouping))) +
             (question.order == profile::Order::total ? " --sort total" : "");
    case View::callers:
      return "spent callers " + shell_word(question.subject) + words;
    case View::source:
      return "spent source" + words + option_words("--file", {question.subject});
    case View::events:
      return "spent events" + words;
  }
  return "spent" + words;
}

}  // namespace

terminal::ProfileWording profile_wording(ProfileOptions options, std::string inputs, std::string pricing) {
  return [options = std::move(options), inputs = std::move(inputs), pricing = std::move(pricing)](
             const ProfileQuestion& question, const analysis::ProfileRequest& request) {
    ProfileOptions now = options;
    static_cast<analysis::ProfileRequest&>(now) = request;
    const bool priced = question.view == View::top || question.view == View::source;
    if (!priced && is_price(now.metric)) now.metric.clear();
    // A name that starts with a dash must follow "--".
    if (question.view == View::callers && question.subject.starts_with('-'))
      return "spent callers" + now.as_typed() + " -- " + shell_word(question.subject) + inputs;
    return profile_command(question, inputs + now.as_typed() + (priced ? pricing : ""));
  };
}

std::string jobs_words(const analysis::JobsRequest& request, const jobs::Calendar& calendar,
                       const std::string& sort) {
  const jobs::Filter& filter = request.filter;
  // A list of one empty name is how the jobs without one are asked for.
  const auto names = [](std::vector<std::string> values) {
    std::ranges::replace(values, std::string(), ",");
    return values;
  };
  const auto time = [&](std::optional<jobs::Instant> instant) {
    return instant ? calendar.format(*instant, "%Y-%m-%dT%H:%M:%S") : "";
  };
  JobFilterOptions options;
  options.ids = filter.ids;
  options.users = names(filter.users);
  options.groups = names(filter.groups);
  options.accounts = names(filter.accounts);
  options.queues = names(filter.queues);
  for (const jobs::Outcome outcome : filter.outcomes) options.states.emplace_back(name_of(outcome));
  options.qos = names(filter.qos);
  options.name = filter.name;
  options.since = time(filter.since);
  options.until = time(filter.until);
  std::string words = options.arguments();
  for (const jobs::GroupKey key : request.keys) words += fmt::format(" --by {}", name_of(key));
  return words + (request.list ? " --list" : "") + (request.advise ? " --advise" : "") +
         option_words("--sort", {sort});
}

}  // namespace spent::cli
