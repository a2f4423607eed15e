#include "profile/diff/sides.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/diagnostics.h"
#include "base/remedy.h"
#include "base/text.h"
#include "base/units.h"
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

bool is_time(const Metric& metric) { return seconds_in(metric.unit).has_value(); }
bool has_datasets(const Repeat& repeat) {
  return !repeat.runs->preferred && repeat.runs->profiles.size() > 1;
}

bool everywhere_sound(const Repeats& repeats, const std::string& dataset) {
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
    if ((heaviest == nullptr || weight(run) > weight(*heaviest)) && everywhere_sound(repeats, run.name)) {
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
           (whole.metric->unit == first->unit || (is_time(*whole.metric) && is_time(*first)));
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

void choose_metric(std::vector<Whole>& wholes, const std::string& wanted) {
  const auto take_named = [&](const std::string& name) {
    return take_metric(wholes, [&](const Profile& run) { return run.find_metric(name); });
  };
  if (!wanted.empty()) {
    if (take_named(wanted)) return;
    throw UsageError(fmt::format("the profiles do not have the metric {} in common:{}", excerpt(wanted),
                                 metric_lists(wholes)));
  }
  // Formats have their own words for time: "time", "cpu", "wall".
  if (take_metric(wholes,
                  [](const Profile& run) { return is_time(run.metric()) ? &run.metric() : nullptr; })) {
    return;
  }
  const Profile& first = *wholes.front().profile;
  if (take_named(first.metric().name) || take_named(wholes.back().profile->metric().name)) return;
  for (const Metric& metric : first.metrics) {
    if (take_named(metric.name)) return;
  }
  throw Error("the profiles have no metric in common:" + metric_lists(wholes));
}

/// What a typical sample adds to the metric; 0 if it was not measured by sampling.
double sample_weight(const Profile& profile, const Metric& metric) {
  const Metric* samples = profile.metric_with(Role::samples);
  if (samples == &metric) return 1;
  if (samples != nullptr && is_time(metric)) return share(metric.total(), samples->total());
  // With no count to go by, only equal slices of time are surely samples: others may be spans or sums.
  const bool equal_slices = is_time(metric) && metric.per_sample.constant();
  if (profile.timeline.holds_events || (samples == nullptr && !equal_slices)) return 0;
  // Samples of unequal weight vary as fewer, heavier ones would.
  double sum = 0;
  double squares = 0;
  for (std::size_t sample = 0; sample < metric.per_sample.size(); ++sample) {
    sum += std::abs(metric.per_sample[sample]);
    squares += metric.per_sample[sample] * metric.per_sample[sample];
  }
  return share(squares, sum);
}

Noise noise_of(const std::vector<Whole>& wholes, const Sides& sides, bool shares) {
  constexpr double kHalfOfLastDigit = 0.0005;  // Rounded figures are percentages with one decimal.
  const Metric& first = *wholes.front().metric;
  Noise noise{.counted = !is_time(first) && first.unit != unit::kPercent && first.adding != Adding::peak,
              .shares = shares};
  OldAndNew<std::size_t> next{};
  for (const Whole& whole : wholes) {
    const double runs = sides.runs[whole.side].size();
    const double scale = sides.runs[whole.side][next[whole.side]++].scale / runs;
    (whole.side == kOld ? noise.old_sample : noise.new_sample) +=
        sample_weight(*whole.profile, *whole.metric) * scale / runs;
    if (whole.metric->accuracy == Accuracy::rounded || whole.metric->accuracy == Accuracy::estimated) {
      noise.rounding += kHalfOfLastDigit * whole.metric->total() * scale;
    }
  }
  // A side that caught no sample does not show what one is worth, and is not exact for all that.
  if (noise.old_sample == 0 && first.total() == 0) noise.old_sample = noise.new_sample;
  if (noise.new_sample == 0 && wholes.back().metric->total() == 0) noise.new_sample = noise.old_sample;
  if (wholes.size() == 2 && is_time(first)) {
    noise.old_times = Spread::of(wholes[kOld].profile->benchmark.run_times);
    noise.new_times = Spread::of(wholes[kNew].profile->benchmark.run_times);
  }
  return noise;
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
  Run run{.profile = whole.profile, .saved_sources = whole.repeat->saved_sources};
  if (!request.filter.empty())
    run.profile = std::make_shared<Profile>(filtered(*whole.profile, request.filter));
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
  sides.unit = request.normalise ? unit::kPercent : wholes.front().metric->unit;
  for (const Whole& whole : wholes) {
    const Run& added = sides.runs[whole.side].emplace_back(prepare(whole, request, sides.unit));
    for (const std::string& text : added.profile->warnings)
      sides.warnings.push_back({text, whole.repeat->name});
  }
  sides.noise = noise_of(wholes, sides, request.normalise);
  if (!request.normalise) check_intervals(wholes.front(), wholes.back(), sides.warnings);
  return sides;
}

}  // namespace spent::profile::diff
