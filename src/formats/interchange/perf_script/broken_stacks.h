#pragma once

#include "base/diagnostics.h"
#include "profile/profile.h"

namespace spent::formats::perf_script {

/// Warns if many of the stacks lack their callers, as those of code without frame pointers do.
void warn_of_broken_stacks(const profile::Profile& profile, Diagnostics& diagnostics);

}  // namespace spent::formats::perf_script
