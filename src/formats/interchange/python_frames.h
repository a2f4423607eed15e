#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "profile/symbols.h"
#include "profile/track.h"

/// Python's samplers write files, lines, processes and threads into the names of their frames.
namespace spent::formats {

enum class Dialect : std::uint8_t {
  plain,   ///< A name is just that.
  py_spy,  ///< process 7:"python a.py";thread (8): MainThread;f (a.py:12)
  austin,  ///< P7;T8;a.py:f:12
};

/// The dialect of these folded stacks, which have no counts.
Dialect dialect_of(const std::vector<std::string_view>& stacks);

/// Removes the frames of processes and threads from the front of a stack, and returns them.
std::string_view take_task(std::string_view& stack, Dialect dialect);
/// The innermost process and the thread of those frames. Command lines may hold secrets, and are left out.
profile::Track track_of_task(std::string_view task, Dialect dialect);

profile::FrameId add_frame(profile::Symbols& symbols, std::string_view text, Dialect dialect);

}  // namespace spent::formats
