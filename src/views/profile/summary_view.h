#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/source_files.h"
#include "profile/aggregate.h"
#include "views/table.h"

namespace spent::views {

struct ProfileSummary {
  std::string_view name;
  std::string_view format;
  const profile::Runs& runs;
  const profile::Profile& profile;  ///< The chosen run.
  const profile::Metric& metric;
  const SourceFinder& sources;
  std::string_view note;  ///< Why this run was chosen, if the user named none.
  const Value::Object& recording;
  profile::Sums sums{profile};
};

/// The few costliest lines: the user's own, where the profile tells them from the libraries'.
struct CostliestLines {
  CostliestLines(const profile::Sums& sums, const profile::Metric& metric);

  /// With each line's code, from the text of its file where that is surely the right one.
  Table table(const ProfileSummary& summary, const Terminal& terminal,
              const std::function<const std::optional<SourceFile>&(profile::FileId)>& source) const;

  std::vector<profile::Row> rows;
  bool only_own = false;
  bool with_libraries = false;
};

/// "7.75 s", "5.47 GiB allocated".
std::string total_in_words(const profile::Sums& sums, const profile::Metric& metric);
/// The name, the totals and the command.
void print_profile_heading(Output& out, const Terminal& terminal, const ProfileSummary& summary);

void write_profile_summary(Output& out, const Terminal& terminal, TableFormat format,
                           const ProfileSummary& summary, const std::vector<Warning>& warnings);

}  // namespace spent::views
