#pragma once

#include <vector>

#include "jobs/periods.h"

namespace spent::jobs {

/// Core-seconds in each period, for all jobs together. It stays fine where a Cube has had to coarsen.
struct Outline {
  using Series = std::vector<double>;
  struct Layer {
    Name name{};
    Series held;
  };

  Series held;
  Series unmeasured;  ///< The part of `held` whose CPU time is unknown.
  Series used;

  Outline(const Selection& selection, const Periods& periods);

  /// The `count` users, accounts or queues that held the most, the largest first.
  static std::vector<Layer> layers(const Selection& selection, const Periods& periods, Name Job::*member,
                                   std::size_t count);
};

}  // namespace spent::jobs
