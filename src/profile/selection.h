#pragma once

#include <memory>
#include <string>
#include <vector>

#include "profile/filter.h"
#include "profile/profile.h"

namespace spent::profile {

struct Selection {
  std::shared_ptr<const Profile> profile;
  /// Says which dataset was taken, when there were several and none was asked for.
  std::string note;
};

/// The run named `run`, or the only one whose name contains it. With no name, threads are added up and
/// of datasets the heaviest is taken. Throws Error for a failed run, and with the choices for a bad name.
Selection select_run(const std::shared_ptr<const Runs>& runs, std::string_view run,
                     const Filter& filter = {});

}  // namespace spent::profile
