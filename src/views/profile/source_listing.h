#pragma once

#include <optional>

#include "base/source_files.h"
#include "profile/aggregate.h"
#include "views/table.h"

namespace spent::views {

/// The sources with each line's cost, the file with the user's costliest line first: only the lines that cost
/// something with a few around them, or all of the one file asked for. A priced profile's lines also get
/// their own price.
void write_source_listing(Output& out, const Terminal& terminal, const profile::Profile& profile,
                          const profile::Metric& metric, const SourceFinder& sources, profile::FileId only,
                          std::vector<Warning>& warnings);

/// The heat map's pieces. Of one file, if `only` is valid. It refers to the profile.
Table pieces_table(const profile::Profile& profile, const profile::Metric& metric, profile::FileId only);

/// A file's lines, without line ends; none if it was not found.
std::vector<std::string_view> source_lines(const std::optional<SourceFile>& file);

}  // namespace spent::views
