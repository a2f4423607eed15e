#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/diagnostics.h"
#include "formats/interchange/trace_event/events.h"
#include "profile/span_builder.h"

/// Turns one thread's events, which come in any order, into stacks.
namespace spent::formats::trace_event {

struct Call {
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  profile::FrameId frame;
  std::uint32_t detail = 0;  ///< An index into the timeline's details.
};

/// A "B" or an "E".
struct Edge {
  static constexpr std::uint32_t kNoName = UINT32_MAX;
  static constexpr std::uint32_t kNoCall = UINT32_MAX;

  Nanoseconds time = 0;
  std::uint32_t name = kNoName;
  std::uint32_t call = kNoCall;  ///< The one that a "B" begins.
};

/// What was irregular, over all threads.
struct Oddities {
  double never_begun = 0;
  double never_ended = 0;
  double outlasting = 0;
};

/// Gives each call that a "B" began its end; `last` if no "E" does.
void pair_edges(std::vector<Edge> edges, Nanoseconds last, std::vector<Call>& calls, Oddities& oddities);

struct Nested {
  std::vector<profile::Span> spans;    ///< In nanoseconds from the origin.
  std::vector<std::uint32_t> details;  ///< For each span, that of its innermost call.
  std::vector<profile::NodeId> calls;  ///< The stack at which each call began.
};

Nested nest(std::vector<Call> calls, Nanoseconds origin, profile::StackTree& tree, Oddities& oddities,
            const Diagnostics& diagnostics);

}  // namespace spent::formats::trace_event
