#pragma once

#include <vector>

#include "formats/recording/task.h"
#include "profile/profile.h"

namespace spent::formats::recording {

/// Busy cores, waiting threads, memory, reading, writing and the GPUs, all at the same times.
std::vector<profile::Counter> counters_of(const Attempt& attempt);

}  // namespace spent::formats::recording
