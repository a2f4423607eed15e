#pragma once

#include <vector>

#include "profile/held/held.h"

namespace spent::profile {

/// How the same run would go on another number of cores, if each of its phases kept its work.
struct Estimate {
  double cores = 0;
  double wall = 0;  ///< Microseconds.
  /// The most cores that use no more than a quarter more core time than the thriftiest choice.
  bool is_advised = false;

  double core_time() const { return cores * wall; }
};

/// The wall time on `cores`. A phase that filled all of several cores is taken to fill more too.
double estimated_wall(const Held& held, double cores);

/// For one core, the run's own, and some choices between and above; none for an array of jobs.
std::vector<Estimate> estimates(const Held& held);

}  // namespace spent::profile
