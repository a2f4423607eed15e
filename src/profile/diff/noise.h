#pragma once

#include "profile/diff/sides.h"

namespace spent::profile::diff {

/// What the unfiltered runs tell of the noise in their metric. The sequence is left unknown.
Noise noise_of(const Sides& sides, bool shares);

}  // namespace spent::profile::diff
