#pragma once

#include <filesystem>
#include <optional>

#include "formats/format.h"
#include "formats/recording/manifest.h"

namespace spent::formats {

/// What `spent record` left in the folder; nothing if the folder is no recording.
std::optional<Contents> load_recording(const std::filesystem::path& folder, const ReadOptions& options);

/// The same for just one `spent record` of it.
Contents load_task(const std::filesystem::path& folder, recording::Manifest manifest);

}  // namespace spent::formats
