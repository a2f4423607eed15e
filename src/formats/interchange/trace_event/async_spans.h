#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/string_pool.h"
#include "formats/interchange/trace_event/events.h"
#include "profile/symbols.h"

namespace spent::formats::trace_event {

/// Spans that are known by an id, since they overlap others and may end on another thread. They form no
/// stacks.
class AsyncSpans {
 public:
  /// Spans of one process, category, id and name. One that lies in another of them counts once.
  struct Series {
    profile::FrameId frame;
    std::size_t thread = 0;  ///< On which the first began.
    Nanoseconds length = 0;
    std::size_t open = 0;  ///< Those that never ended. Their length is unknown, and left out.
  };

  /// The events have a time.
  void begin(const Event& event, profile::FrameId frame, std::size_t thread);
  void end(const Event& event);
  std::vector<Series> finish();

 private:
  struct Edge {
    Nanoseconds time = 0;
    std::uint32_t series = 0;
    bool begins = false;
  };

  Series& add_edge(const Event& event, bool begins);

  StringPool keys_;
  std::vector<Series> series_;  ///< For each key.
  std::vector<Edge> edges_;
};

}  // namespace spent::formats::trace_event
