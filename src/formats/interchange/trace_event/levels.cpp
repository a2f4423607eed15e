#include "formats/interchange/trace_event/levels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/rising_order.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/limits.h"

namespace spent::formats::trace_event {
namespace {

std::optional<double> level_in(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  return value && std::abs(*value) <= kLargestValue ? value : std::nullopt;
}

}  // namespace

void Levels::add_counter(const Event& event) {
  for (const auto& [key, text] : event.arguments) {
    const std::optional<double> value = level_in(text);
    if (!value) continue;
    std::string name = event.id.empty() ? event.name : fmt::format("{} {}", event.name, event.id);
    if (key != "value") name += " " + key;
    series_.try_emplace({name, event.process}, unit::kCount)
        .first->second.readings.emplace_back(*event.time, *value);
  }
}

void Levels::add_memory(const Event& event) {
  const std::optional<double> bytes = level_in(event.argument("Total Allocated"));
  if (!bytes) return;
  const bool on_host = event.argument("Device Type") == "0";
  const std::string name = on_host ? "tensors" : fmt::format("GPU {} tensors", event.argument("Device Id"));
  series_
      .try_emplace({name, event.process}, unit::kBytes,
                   on_host ? profile::Level::memory : profile::Level::gpu_memory)
      .first->second.readings.emplace_back(*event.time, *bytes);
}

void Levels::add_gpu_work(const std::string& device, Nanoseconds start, Nanoseconds end) {
  gpu_work_[device].emplace_back(start, end);
}

/// Streams overlap, so a GPU is busy for the union of their work.
void Levels::add_gpu_use(profile::Profile& profile) {
  double busy = 0;
  for (auto& [device, work] : gpu_work_) {
    std::ranges::sort(work);
    auto& readings =
        (series_[{fmt::format("GPU {} use", device), device}] = {unit::kPercent, profile::Level::gpu_use})
            .readings;
    for (const auto& [start, end] : work) {
      if (readings.empty() || start > readings.back().first)
        readings.insert(readings.end(), {{start, 100}, {start, 0}});
      busy += microseconds(std::max<Nanoseconds>(0, end - readings.back().first));
      readings.back().first = std::max(end, readings.back().first);
    }
  }
  if (!gpu_work_.empty()) profile.info.emplace_back("gpu_busy_microseconds", busy);
}

void Levels::add_to(profile::Profile& profile, Nanoseconds origin) {
  add_gpu_use(profile);
  std::map<std::string_view, int> uses;
  for (const auto& [key, series] : series_) ++uses[key.first];
  for (auto& [key, series] : series_) {
    const auto& [name, process] = key;
    profile::Counter counter{.name = to_utf8(uses[name] > 1 ? fmt::format("{} of {}", name, process) : name),
                             .unit = std::string(series.unit),
                             .level = series.level};
    if (series.level == profile::Level::gpu_use) series.readings.insert(series.readings.begin(), {origin, 0});
    const auto& readings = series.readings;
    for (const std::size_t index :
         rising_order(readings.size(), [&](std::size_t at) { return readings[at].first; })) {
      const auto& [time, value] = readings[index];
      counter.times.push_back(microseconds(time - origin));
      counter.values.push_back(value);
    }
    profile.timeline.counters.push_back(std::move(counter));
  }
}

}  // namespace spent::formats::trace_event
