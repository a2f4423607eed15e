#pragma once

#include "formats/recording/files.h"
#include "formats/recording/manifest.h"

namespace spent::formats::recording {

/// Adds the runs of a recording that has only profiles, as those of version 1 do.
void add_runs_without_usage(const Manifest& manifest, Files& files);

}  // namespace spent::formats::recording
