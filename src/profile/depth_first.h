#pragma once

#include "profile/profile.h"

namespace spent::profile {

/// Numbers the nodes of a finished profile in depth-first order. No figure changes, and filters and sums
/// become quicker, so it pays where many will follow.
void put_depth_first(Profile& profile);

}  // namespace spent::profile
