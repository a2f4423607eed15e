#include "formats/interchange/trace_event/async_spans.h"

#include <fmt/core.h>

#include <utility>

#include "base/rising_order.h"

namespace spent::formats::trace_event {

AsyncSpans::Series& AsyncSpans::add_edge(const Event& event, bool begins) {
  const std::uint32_t number =
      keys_.intern(fmt::format("{}\n{}\n{}\n{}", event.process, event.category, event.id, event.name));
  series_.resize(keys_.size());
  edges_.push_back({event.time.value_or(0), number, begins});
  return series_[number];
}

void AsyncSpans::begin(const Event& event, profile::FrameId frame, std::size_t thread) {
  if (Series& series = add_edge(event, true); !series.frame.valid()) series = {frame, thread};
}

void AsyncSpans::end(const Event& event) { add_edge(event, false); }

std::vector<AsyncSpans::Series> AsyncSpans::finish() {
  std::vector<Nanoseconds> since(series_.size());
  for (const std::size_t index :
       rising_order(edges_.size(), [&](std::size_t at) { return edges_[at].time; })) {
    const Edge& edge = edges_[index];
    Series& series = series_[edge.series];
    if (edge.begins) {
      if (series.open++ == 0) since[edge.series] = edge.time;
    } else if (series.open > 0 && --series.open == 0) {
      series.length += edge.time - since[edge.series];
    }
  }
  return std::move(series_);
}

}  // namespace spent::formats::trace_event
