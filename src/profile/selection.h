#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "profile/filter.h"
#include "profile/profile.h"

namespace spent::profile {

/// What can be chosen as a run: a whole one, or those of its tracks that share a group.
struct RunChoice {
  const Profile* run = nullptr;
  std::string_view name;
  std::vector<TrackId> tracks;  ///< Empty for the whole run.
};

/// Each run, followed by the groups of its tracks. A run with groups and no name of its own is left out.
std::vector<RunChoice> run_choices(const Runs& runs);

struct Selection {
  std::shared_ptr<const Profile> profile;
  /// Says which run was taken, when there were several and none was asked for.
  std::string note;
};

/// The choice named `run`, or the only one whose name contains it. With no name, the preferred run or else
/// the heaviest. Throws Error for a failed run, and with the choices for a bad name.
Selection select_run(const std::shared_ptr<const Runs>& runs, std::string_view run, const Filter& filter = {},
                     const Filtering& how = {});

}  // namespace spent::profile
