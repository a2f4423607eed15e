#pragma once

#include <filesystem>
#include <optional>

#include "formats/format.h"

namespace spent::formats {

/// What `spent record` left in the folder; nothing if the folder is no recording.
std::optional<Contents> load_recording(const std::filesystem::path& folder, const ReadOptions& options);

}  // namespace spent::formats
