#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/format.h"
#include "formats/interchange/cpuprofile/document.h"

namespace spent::formats::trace_event {

/// Whole, since a double cannot hold a nanosecond of the times that PyTorch writes.
using Nanoseconds = std::int64_t;
constexpr double microseconds(Nanoseconds time) { return static_cast<double>(time) / 1e3; }

struct Event {
  std::string phase;
  std::string name;
  std::string category;
  // Ids may be numbers or any text.
  std::string process;
  std::string thread;
  std::string id;
  std::optional<Nanoseconds> time;
  std::optional<Nanoseconds> duration;
  std::optional<Nanoseconds> cpu_duration;

  /// Of `args`, the text of a member that is no object or array; empty if there is none.
  std::string_view argument(std::string_view key) const;
  std::vector<std::pair<std::string, std::string>> arguments;
  /// A piece of a profile from V8. Its times are those between the samples.
  cpuprofile::Document samples;
};

/// Streams the whole events to `receive`. Throws Error if the file has no list of events.
void read_events(Reading& reading, const std::function<void(Event&)>& receive);

}  // namespace spent::formats::trace_event
