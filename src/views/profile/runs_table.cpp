#include "views/profile/runs_table.h"

#include <algorithm>

#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"
#include "views/profile/columns.h"

namespace spent::views {
namespace {

profile::EventStatistics run_time_statistics(const profile::Profile& run) {
  profile::EventStatistics statistics;
  for (const double time : run.benchmark.run_times) statistics.add(time);
  return statistics;
}

}  // namespace

Table runs_table(const profile::Runs& runs) {
  const std::vector<profile::Profile>& all = runs.profiles;
  const std::string microseconds(unit::kMicroseconds);
  TableBuilder table(all.size());
  table.add({.key = "name", .heading = "run"}, [&](std::size_t row) { return all[row].name; });
  table.add({.key = "metric"}, [&](std::size_t row) { return describe_metric(all[row].metric()); });
  table.add({.heading = "profiled", .unit = microseconds}, [&](std::size_t row) {
    const profile::Metric& metric = all[row].metric();
    return all[row].tree.size() == 1 ? Value() : Value(format_quantity(metric.total(), metric.unit));
  });
  table.add({.key = "mean_run_time", .heading = "mean run", .unit = microseconds}, [&](std::size_t row) {
    const profile::EventStatistics times = run_time_statistics(all[row]);
    return times.count == 0 ? Value() : Value(times.sum / times.count);
  });
  table.add({.heading = "range", .drop_order = 2, .style = Style::dim}, [&](std::size_t row) {
    const profile::EventStatistics times = run_time_statistics(all[row]);
    if (times.count == 0) return Value();
    return Value(fmt::format("{} to {}", format_quantity(times.minimum, unit::kMicroseconds),
                             format_quantity(times.maximum, unit::kMicroseconds)));
  });
  table.add({.key = "run_times"}, [&](std::size_t row) {
    const std::vector<double>& times = all[row].benchmark.run_times;
    return times.empty() ? Value() : Value(Value::Array(times.begin(), times.end()));
  });
  table.add({.key = "profiled_run_time"}, [&](std::size_t row) { return all[row].benchmark.profiled_time; });
  table.add({.key = "peak_memory"}, [&](std::size_t row) {
    const auto& peaks = all[row].benchmark.peak_memory;
    return peaks.empty() ? Value() : Value(Value::Object(peaks.begin(), peaks.end()));
  });
  // The spaces peak at different moments, so they are not added.
  table.add({.heading = "largest peak", .unit = std::string(unit::kBytes), .drop_order = 1},
            [&](std::size_t row) {
              std::optional<double> largest;
              for (const auto& [space, bytes] : all[row].benchmark.peak_memory)
                largest = std::max(largest.value_or(0), bytes);
              return largest;
            });
  table.add({.key = "failure"}, [&](std::size_t row) { return all[row].benchmark.failure; });
  table.add({.heading = "failed", .style = Style::bad}, [&](std::size_t row) {
    if (!all[row].benchmark.failure) return Value();
    std::string_view text = trim(*all[row].benchmark.failure);
    return Value(take_line(text));
  });
  return std::move(table).build();
}

}  // namespace spent::views
