#pragma once

#include <string_view>
#include <vector>

#include "base/output.h"
#include "base/source_files.h"
#include "profile/profile.h"

namespace spent::formats {

/// All that a writer is given.
struct Exporting {
  const profile::Profile& profile;
  const profile::Metric& metric;  ///< The one to write if the format holds only one; else the default.
  std::string_view title;
  const SourceFinder& sources;
  bool sort = false;  ///< Merged order instead of time order, where the format has both.
  Output& out;
  std::vector<Warning>& warnings;
};

struct Exporter {
  std::string_view name;
  void (*write)(Exporting& exporting) = nullptr;
  bool binary = false;  ///< Never written to a terminal.
  /// Text near the start that only spent's writer puts there, by which an earlier export is known.
  std::string_view signature;
  /// For a format with no room for a signature: whether the writer could have made a file that starts so.
  bool (*resembles)(std::string_view head) = nullptr;
};

/// What an export in this format may replace.
OutputKind output_kind(const Exporter& exporter);

const std::vector<Exporter>& all_exporters();
/// Throws UsageError if there is none of that name.
const Exporter& find_exporter(std::string_view name);

// Each folder lists its own, in its formats.cpp.
std::vector<Exporter> r_exporters();
std::vector<Exporter> interchange_exporters();

}  // namespace spent::formats
