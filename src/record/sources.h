#pragma once

#include <filesystem>
#include <vector>

#include "base/source_files.h"
#include "formats/format.h"
#include "record/folder.h"

namespace spent::record {

/// Looks in `folders`, the current folder, and those of the files that the command names.
SourceFinder finder_for_command(const std::vector<std::string>& command,
                                const std::vector<std::string>& folders);

/// Copies into the folder each source that the profiles name and that it lacks. Returns warnings, such as of
/// a file that has changed since `start`.
std::vector<Warning> save_sources(Folder& folder, const profile::Runs& runs, const SourceFinder& finder,
                                  std::filesystem::file_time_type start);

}  // namespace spent::record
