#pragma once

#include <string>

#include "base/source_files.h"
#include "profile/profile.h"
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
};

void write_profile_summary(Output& out, const Terminal& terminal, TableFormat format,
                           const ProfileSummary& summary, const std::vector<Warning>& warnings);

}  // namespace spent::views
