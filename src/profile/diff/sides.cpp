#include "profile/diff/sides.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostics.h"
#include "base/remedy.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/diff/noise.h"
#include "profile/selection.h"

namespace spent::profile::diff {
namespace {

/// A file's run before any filter, and its metric once that is chosen.
struct Whole {
  std::size_t side;
  const Repeat* repeat;
  std::shared_ptr<const Profile> profile;
  const Metric* metric = nullptr;
};

bool has_datasets(const Repeat& repeat) {
  return !repeat.runs->preferred && repeat.runs->profiles.size() > 1;
}

bool ran_everywhere(const Repeats& repeats, const std::string& dataset) {
  const auto has_it = [&](const Repeat& repeat) {
    return std::ranges::any_of(repeat.runs->profiles, [&](const Profile& run) {
      return run.name == dataset && !run.benchmark.failure;
    });
  };
  return std::ranges::all_of(repeats[kOld], has_it) && std::ranges::all_of(repeats[kNew], has_it);
}

/// Each file's own heaviest dataset may be a different one, so one is chosen for all.
std::string heaviest_common_dataset(const Repeats& repeats) {
  const Profile* heaviest = nullptr;
  const auto weight = [](const Profile& run) {
    return std::pair(run.metric().total(), Spread::of(run.benchmark.run_times).mean);
  };
  for (const Profile& run : repeats[kOld].front().runs->profiles) {
    if ((heaviest == nullptr || weight(run) > weight(*heaviest)) && ran_everywhere(repeats, run.name)) {
      heaviest = &run;
    }
  }
  if (heaviest != nullptr) return heaviest->name;
  std::string message = with_remedy("no dataset ran on both sides", Remedy::pick_listed_run) + ":";
  for (const auto& side : repeats) {
    for (const Profile& run : side.front().runs->profiles) {
      message += fmt::format("\n  {}: {}{}", visible(side.front().name), visible(run.name),
                             run.benchmark.failure ? " (failed)" : "");
    }
  }
  throw Error(message);
}

std::vector<Whole> select_runs(const Repeats& repeats, const std::string& run, Sides& sides) {
  std::vector<Whole> wholes;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Repeat& repeat : repeats[side]) {
      try {
        Selection selection = select_run(repeat.runs, run);
        if (!selection.note.empty()) sides.warnings.push_back({selection.note, repeat.name});
        wholes.push_back({side, &repeat, std::move(selection.profile)});
      } catch (const Error& error) {
        fail_on(repeat.name, error.what());
      }
    }
  }
  return wholes;
}

/// Sets each run's metric to the one that `find` gives; false unless all have one, in units that convert.
template <class Find>
bool take_metric(std::vector<Whole>& wholes, Find find) {
  return std::ranges::all_of(wholes, [&](Whole& whole) {
    whole.metric = find(*whole.profile);
    const Metric* first = wholes.front().metric;
    return whole.metric != nullptr && whole.metric->adding == first->adding &&
           (whole.metric->unit == first->unit || (whole.metric->is_time() && first->is_time()));
  });
}

std::string metric_lists(const std::vector<Whole>& wholes) {
  std::string lists;
  const Whole* previous = nullptr;
  for (const Whole& whole : wholes) {
    const std::string names = whole.profile->metric_names();
    if (previous == nullptr || previous->side != whole.side || previous->profile->metric_names() != names) {
      lists += fmt::format("\n  {} has {}", visible(whole.repeat->name), visible(names));
    }
    previous = &whole;
  }
  return lists;
}

bool mixes_clocks(const std::vector<Whole>& wholes) {
  const auto any = [&](Role role) {
    return std::ranges::any_of(wholes, [&](const Whole& whole) { return whole.metric->role == role; });
  };
  return any(Role::cpu_time) && any(Role::wall_time);
}

void choose_metric(std::vector<Whole>& wholes, const std::string& wanted) {
  const auto take_named = [&](const std::string& name) {
    return take_metric(wholes, [&](const Profile& run) { return run.find_metric(name); });
  };
  if (!wanted.empty()) {
    if (take_named(wanted)) return;
    throw UsageError(fmt::format("the profiles do not have the metric {} in common:{}", excerpt(wanted),
                                 metric_lists(wholes)));
  }
  const auto take_role = [&](Role role) {
    return role != Role::other && role != Role::count && role != Role::work &&  // These may count anything.
           take_metric(wholes, [&](const Profile& run) { return run.metric_with(role); });
  };
  const auto default_time = [](const Profile& run) {
    return run.metric().is_time() ? &run.metric() : nullptr;
  };
  if (take_metric(wholes, default_time)) {
    // One clock for all, if the files have one in common.
    if (!mixes_clocks(wholes) || take_role(Role::cpu_time) || take_role(Role::wall_time)) return;
    take_metric(wholes, default_time);
    return;
  }
  const Profile& first = *wholes.front().profile;
  const Metric& last_default = wholes.back().profile->metric();
  if (take_named(first.metric().name) || take_named(last_default.name)) return;
  if (take_role(first.metric().role) || take_role(last_default.role)) return;
  for (const Metric& metric : first.metrics) {
    if (take_named(metric.name)) return;
  }
  throw Error("the profiles have no metric in common:" + metric_lists(wholes));
}

/// Sample counts compare only if a sample stands for the same time on both sides.
void check_intervals(const Whole& one, const Whole& other, std::vector<Warning>& warnings) {
  const auto interval = [](const Whole& whole) {
    const Profile& run = *whole.profile;
    const bool counts = whole.metric->role == Role::samples;
    return counts ? share(run.metric().total(), whole.metric->total()) *
                        seconds_in(run.metric().unit).value_or(0)
                  : 0;
  };
  const auto [least, most] = std::minmax({interval(one), interval(other)});
  if (least > 0 && most > least * 1.05) {
    warnings.push_back({with_remedy(fmt::format("a sample stands for {} on the old side and {} on the new",
                                                format_quantity(interval(one), unit::kSeconds),
                                                format_quantity(interval(other), unit::kSeconds)),
                                    Remedy::compare_times)});
  }
}

Run prepare(const Whole& whole, const Request& request, const std::string& unit) {
  Run run{.whole = whole.profile,
          .whole_metric = whole.metric,
          .profile = whole.profile,
          .saved_sources = whole.repeat->saved_sources};
  try {
    if (!request.filter.empty())
      run.profile = std::make_shared<Profile>(filtered(*whole.profile, request.filter));
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    fail_on(whole.repeat->name, error.what());
  }
  run.metric = &run.profile->metric(whole.metric->name);
  if (request.normalise) {
    run.scale = share(100, whole.metric->total());
  } else if (whole.metric->unit != unit) {
    run.scale = *seconds_in(whole.metric->unit) / *seconds_in(unit);
  }
  return run;
}

}  // namespace

Sides choose_sides(const Repeats& repeats, const Request& request) {
  Sides sides;
  std::string run = request.run;
  if (run.empty() && (has_datasets(repeats[kOld].front()) || has_datasets(repeats[kNew].front()))) {
    run = heaviest_common_dataset(repeats);
    sides.note = with_remedy(fmt::format("The total is that of {}, the heaviest dataset on both sides", run),
                             Remedy::pick_run) +
                 ".";
  }
  std::vector<Whole> wholes = select_runs(repeats, run, sides);
  choose_metric(wholes, request.metric);
  sides.metric = wholes.front().metric->name;
  sides.heading = wholes.front().metric->heading();
  sides.unit = request.normalise ? unit::kPercent : wholes.front().metric->unit;
  for (const Whole& whole : wholes) {
    const Run& added = sides.runs[whole.side].emplace_back(prepare(whole, request, sides.unit));
    for (const std::string& text : added.profile->warnings)
      sides.warnings.push_back({text, whole.repeat->name});
  }
  sides.noise = noise_of(sides, request.normalise);
  if (mixes_clocks(wholes)) sides.warnings.push_back({"this compares CPU time with wall time"});
  if (!request.normalise) check_intervals(wholes.front(), wholes.back(), sides.warnings);
  return sides;
}

}  // namespace spent::profile::diff
