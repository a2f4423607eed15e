#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/diff/sides.h"

namespace spent::profile::diff {

enum class Outcome : std::uint8_t { timed, failed, absent };

/// The run times of one dataset of a benchmark, in microseconds.
struct Dataset {
  std::string name;
  OldAndNew<Outcome> outcomes{Outcome::absent, Outcome::absent};
  OldAndNew<std::size_t> timed_runs{};
  /// Of the means. The figure of a side that was not timed means nothing, and there is no test.
  Change change;
  std::optional<double> margin;

  bool timed() const { return outcomes[kOld] == Outcome::timed && outcomes[kNew] == Outcome::timed; }
  bool newly_failing() const { return outcomes[kOld] == Outcome::timed && outcomes[kNew] == Outcome::failed; }
};

/// Every dataset of either side, or with `only_chosen` just the one that the sides hold. New failures come
/// first, and then the largest relative change. Empty unless both sides have run times.
std::vector<Dataset> compare_datasets(const Repeats& repeats, const Sides& sides, bool only_chosen);

}  // namespace spent::profile::diff
