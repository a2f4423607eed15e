#include "views/profile/runs_table.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"
#include "profile/tracks.h"
#include "views/profile/columns.h"

namespace spent::views {
namespace {

profile::EventStatistics run_time_statistics(const profile::Profile& run) {
  profile::EventStatistics statistics;
  for (const double time : run.benchmark.run_times) statistics.add(time);
  return statistics;
}

/// In each run's default metric. The choices of one run follow one another.
std::vector<double> totals_of(const std::vector<profile::RunChoice>& choices) {
  std::vector<double> totals;
  std::vector<double> by_track;
  const profile::Profile* run = nullptr;
  for (const profile::RunChoice& choice : choices) {
    if (std::exchange(run, choice.run) != choice.run) by_track = track_totals(*run, run->metric());
    double& total = totals.emplace_back(choice.tracks.empty() ? run->metric().total() : 0);
    for (const profile::TrackId track : choice.tracks) total += by_track.empty() ? NAN : by_track[track];
  }
  return totals;
}

}  // namespace

Table runs_table(const std::vector<profile::RunChoice>& all) {
  const std::string microseconds(unit::kMicroseconds);
  const auto totals = std::make_shared<std::vector<double>>(totals_of(all));
  TableBuilder table(all.size());
  table.add({.key = "name", .heading = "run"}, [&](std::size_t row) { return all[row].name; });
  table.add({.key = "metric"},
            [&, totals](std::size_t row) { return describe_metric(all[row].run->metric(), (*totals)[row]); });
  table.add({.heading = "profiled", .unit = microseconds}, [&, totals](std::size_t row) {
    const profile::Profile& run = *all[row].run;
    return run.tree.size() == 1 ? Value() : Value(format_quantity((*totals)[row], run.metric().unit));
  });
  table.add({.key = "mean_run_time", .heading = "mean run", .unit = microseconds}, [&](std::size_t row) {
    const profile::EventStatistics times = run_time_statistics(*all[row].run);
    return times.count == 0 ? Value() : Value(times.sum / times.count);
  });
  table.add({.heading = "range", .drop_order = 2, .style = Style::dim}, [&](std::size_t row) {
    const profile::EventStatistics times = run_time_statistics(*all[row].run);
    if (times.count == 0) return Value();
    return Value(fmt::format("{} to {}", format_quantity(times.minimum, unit::kMicroseconds),
                             format_quantity(times.maximum, unit::kMicroseconds)));
  });
  table.add({.key = "run_times"}, [&](std::size_t row) {
    const std::vector<double>& times = all[row].run->benchmark.run_times;
    return times.empty() ? Value() : Value(Value::Array(times.begin(), times.end()));
  });
  table.add({.key = "profiled_run_time"},
            [&](std::size_t row) { return all[row].run->benchmark.profiled_time; });
  table.add({.key = "peak_memory"}, [&](std::size_t row) {
    const auto& peaks = all[row].run->benchmark.peak_memory;
    return peaks.empty() ? Value() : Value(Value::Object(peaks.begin(), peaks.end()));
  });
  // The spaces peak at different moments, so they are not added.
  table.add({.heading = "largest peak", .unit = std::string(unit::kBytes), .drop_order = 1},
            [&](std::size_t row) {
              std::optional<double> largest;
              for (const auto& [space, bytes] : all[row].run->benchmark.peak_memory)
                largest = std::max(largest.value_or(0), bytes);
              return largest;
            });
  table.add({.key = "failure"}, [&](std::size_t row) { return all[row].run->benchmark.failure; });
  table.add({.heading = "failed", .style = Style::bad}, [&](std::size_t row) {
    if (!all[row].run->benchmark.failure) return Value();
    std::string_view text = trim(*all[row].run->benchmark.failure);
    return Value(take_line(text));
  });
  return std::move(table).build();
}

}  // namespace spent::views
