#include "profile/selection.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "profile/merge.h"

namespace spent::profile {
namespace {

using Candidates = std::vector<const Profile*>;

template <class Matches>
Candidates runs_where(const Runs& runs, Matches matches) {
  Candidates found;
  for (const Profile& profile : runs.profiles) {
    if (matches(profile)) found.push_back(&profile);
  }
  return found;
}

const Profile& named_run(const Runs& runs, std::string_view text) {
  Candidates found = runs_where(runs, [&](const Profile& run) { return run.name == text; });
  if (found.empty()) found = runs_where(runs, [&](const Profile& run) { return contains(run.name, text); });
  // A run's name leaves out the entry point "main", which a user may well spell.
  if (found.empty() && contains(text, ":main"))
    return named_run(runs, absl::StrReplaceAll(std::string(text), {{":main", ""}}));
  if (found.size() == 1) return *found.front();

  std::string message =
      with_remedy((found.empty() ? "no run is called " : "several runs match ") + excerpt(text),
                  Remedy::pick_listed_run) +
      ":";
  if (runs.profiles.size() == 1 && runs.profiles.front().name.empty()) {
    throw Error(with_remedy("this file holds one run, which has no name", Remedy::leave_out_run));
  }
  if (found.empty()) found = runs_where(runs, [](const Profile& /*run*/) { return true; });
  for (const Profile* run : found) message += "\n  " + visible(run->name);
  throw Error(message);
}

/// By cost, or by run time where no events were recorded; a failed run comes last.
auto weight_of(const Profile& run) {
  const std::vector<double>& times = run.benchmark.run_times;
  const double mean = times.empty() ? 0 : std::accumulate(times.begin(), times.end(), 0.0) / times.size();
  return std::tuple(!run.benchmark.failure, run.metric().total(), mean);
}

Selection sum_of_threads(const Runs& runs) {
  const Candidates alike =
      runs_where(runs, [&](const Profile& run) { return same_metrics(run, runs.profiles.front()); });
  Selection sum{std::make_shared<Profile>(merged(alike, ""))};
  if (alike.size() < runs.profiles.size()) {
    sum.note = with_remedy(fmt::format("Adding up {} of {} runs, since the others are in other units",
                                       alike.size(), runs.profiles.size()),
                           Remedy::pick_run) +
               ".";
  }
  return sum;
}

Selection unfiltered_run(const std::shared_ptr<const Runs>& runs, std::string_view run) {
  const std::vector<Profile>& all = runs->profiles;
  if (all.empty()) throw Error("the file holds no runs");
  if (!run.empty()) return {{runs, &named_run(*runs, run)}};
  if (all.size() == 1) return {{runs, all.data()}};
  if (runs->add_up) return sum_of_threads(*runs);
  const Profile& heaviest = *std::ranges::max_element(all, {}, weight_of);
  return {{runs, &heaviest},
          with_remedy(fmt::format("Showing {}, the heaviest of {} runs", heaviest.name, all.size()),
                      Remedy::pick_run) +
              "."};
}

}  // namespace

Selection select_run(const std::shared_ptr<const Runs>& runs, std::string_view run, const Filter& filter) {
  Selection selection = unfiltered_run(runs, run);
  if (const auto& failure = selection.profile->benchmark.failure) {
    throw Error(fmt::format("the run {} failed:\n{}", visible(selection.profile->name), trim(*failure)));
  }
  if (!filter.empty()) selection.profile = std::make_shared<Profile>(filtered(*selection.profile, filter));
  return selection;
}

}  // namespace spent::profile
