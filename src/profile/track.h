#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/id.h"
#include "profile/stack_tree.h"

namespace spent::profile {

using TrackId = Id<struct TrackTag>;

/// A thread, capability, process or GPU stream. The tracks of a run add up, and share its symbols and clock.
/// Empty text means unknown.
struct Track {
  std::string name;   ///< Shown in pages too, so it names no host and no home folder.
  std::string group;  ///< A name that chooses it, with the tracks that share it, as if they were a run.
  std::string host;
  std::optional<std::int64_t> process;
  std::optional<std::int64_t> thread;  ///< The file's own number for the thread or capability.
  std::optional<std::int64_t> rank;
  std::uint32_t part = 0;  ///< In a merged profile, the number of the part that it came from.
};

/// Some of the own cost of a stack, and the track that had it.
struct TrackCost {
  TrackId track;
  NodeId node;
  double value = 0;
};

}  // namespace spent::profile
