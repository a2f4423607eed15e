#pragma once

#include <string>
#include <vector>

#include "base/source_files.h"
#include "formats/format.h"

namespace spent::formats {

/// Reads one input, whatever it is. Throws Error if it cannot.
Contents load(Input& input, const ReadOptions& options = {});

/// Reads files, "-" and folders. Each profile or program gives its own Contents; all the accounting logs
/// give one between them, so that no job counts twice.
std::vector<Contents> load(const std::vector<std::string>& paths, const ReadOptions& options = {});

/// Looks in a recording's copies, then `folders`, then beside the input, then in the current folder.
SourceFinder source_finder(const Contents& contents, const std::vector<std::string>& folders);

}  // namespace spent::formats
