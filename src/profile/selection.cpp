#include "profile/selection.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <tuple>

#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::profile {
namespace {

std::vector<RunChoice> groups_of(const Profile& run) {
  std::vector<RunChoice> groups;
  absl::flat_hash_map<std::string_view, std::size_t> indexes;
  for (TrackId track(0); track < run.tracks.size(); track = TrackId(track + 1)) {
    const std::string& name = run.tracks[track].group;
    if (name.empty() || name == run.name) continue;
    const auto [index, added] = indexes.try_emplace(name, groups.size());
    if (added) groups.push_back({&run, name});
    groups[index->second].tracks.push_back(track);
  }
  return groups;
}

/// Those that the strictest test that finds any finds.
std::vector<RunChoice> choices_named(const std::vector<RunChoice>& all, std::string_view text) {
  const std::initializer_list<std::function<bool(const RunChoice&)>> tests{
      [&](const RunChoice& choice) { return choice.tracks.empty() && choice.name == text; },
      [&](const RunChoice& choice) { return choice.name == text; },
      [&](const RunChoice& choice) { return !choice.tracks.empty() && contains(choice.name, text); },
      [&](const RunChoice& choice) { return contains(choice.name, text); },
      [&](const RunChoice& choice) { return choice.run->other_name == text; },
      [&](const RunChoice& choice) { return contains(choice.run->other_name, text); }};
  std::vector<RunChoice> found;
  for (const auto& matches : tests) {
    if (found.empty()) std::ranges::copy_if(all, std::back_inserter(found), matches);
  }
  return found;
}

RunChoice named_choice(const Runs& runs, std::string_view text) {
  const std::vector<RunChoice> all = run_choices(runs);
  const std::vector<RunChoice> found = choices_named(all, text);
  if (found.size() == 1) return found.front();
  if (all.size() == 1 && all.front().name.empty())
    throw Error(with_remedy("this file holds one run, which has no name", Remedy::leave_out_run));
  std::string message =
      with_remedy((found.empty() ? "no run is called " : "several runs match ") + excerpt(text),
                  Remedy::pick_listed_run) +
      ":";
  for (const RunChoice& choice : found.empty() ? all : found) message += "\n  " + visible(choice.name);
  throw Error(message);
}

std::shared_ptr<const Profile> profile_of(const std::shared_ptr<const Runs>& runs, const RunChoice& choice) {
  if (choice.tracks.empty()) return {runs, choice.run};
  std::vector<bool> kept(choice.run->tracks.size());
  for (const TrackId track : choice.tracks) kept[track] = true;
  const auto part = std::make_shared<Profile>(only_tracks(*choice.run, kept));
  part->name = choice.name;
  return part;
}

/// By cost, or by run time where no events were recorded; a failed run comes last.
auto weight_of(const Profile& run) {
  const std::vector<double>& times = run.benchmark.run_times;
  const double mean = times.empty() ? 0 : std::accumulate(times.begin(), times.end(), 0.0) / times.size();
  return std::tuple(!run.benchmark.failure, run.metric().total(), mean);
}

Selection unfiltered_run(const std::shared_ptr<const Runs>& runs, std::string_view run) {
  const std::vector<Profile>& all = runs->profiles;
  if (all.empty()) throw Error("the file holds no runs");
  if (!run.empty()) return {profile_of(runs, named_choice(*runs, run))};
  if (all.size() == 1) return {{runs, all.data()}};
  const Profile& taken =
      runs->preferred ? all[*runs->preferred] : *std::ranges::max_element(all, {}, weight_of);
  const std::string note =
      runs->preferred
          ? fmt::format("Showing {}, one of {} runs that measure different things", taken.name, all.size())
          : fmt::format("Showing {}, the heaviest of {} runs", taken.name, all.size());
  return {{runs, &taken}, with_remedy(note, Remedy::pick_run) + "."};
}

}  // namespace

std::vector<RunChoice> run_choices(const Runs& runs) {
  std::vector<RunChoice> choices;
  for (const Profile& run : runs.profiles) {
    std::vector<RunChoice> groups = groups_of(run);
    if (groups.empty() || !run.name.empty()) choices.push_back({&run, run.name});
    std::ranges::move(groups, std::back_inserter(choices));
  }
  return choices;
}

Selection select_run(const std::shared_ptr<const Runs>& runs, std::string_view run, const Filter& filter,
                     const Filtering& how) {
  Selection selection = unfiltered_run(runs, run);
  if (const auto& failure = selection.profile->benchmark.failure) {
    throw Error(fmt::format("the run {} failed:\n{}", visible(selection.profile->name), trim(*failure)));
  }
  if (!filter.empty())
    selection.profile = std::make_shared<Profile>(filtered(*selection.profile, filter, how));
  return selection;
}

}  // namespace spent::profile
