#pragma once

#include "profile/profile.h"

namespace spent::formats::recording {

/// Puts a heap profile's bands beside the stacks, so that one run has the metrics of both.
void add_heap(profile::Profile& profile, const profile::Profile& heap);

}  // namespace spent::formats::recording
