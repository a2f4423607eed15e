#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "formats/interchange/trace_event/events.h"
#include "profile/profile.h"

namespace spent::formats::trace_event {

/// A trace's counters: its own, PyTorch's memory, and whether each GPU had work.
class Levels {
 public:
  void add_counter(const Event& event);
  void add_memory(const Event& event);
  void add_gpu_work(const std::string& device, Nanoseconds start, Nanoseconds end);

  void add_to(profile::Profile& profile, Nanoseconds origin);

 private:
  struct Series {
    std::string_view unit;
    profile::Level level = profile::Level::other;
    std::vector<std::pair<Nanoseconds, double>> readings;
  };

  void add_gpu_use(profile::Profile& profile);

  std::map<std::pair<std::string, std::string>, Series> series_;  ///< By name and process.
  std::map<std::string, std::vector<std::pair<Nanoseconds, Nanoseconds>>> gpu_work_;
};

}  // namespace spent::formats::trace_event
