#include "profile/diff/tally.h"

namespace spent::profile::diff {

void Tally::add(const OldAndNew<Values>& pair) {
  for (const auto& [figure, value] : pair[kOld]) {
    figures_[figure].before.add(value);
    if (!pair[kNew].contains(figure)) figures_[figure].differences.add(-value);
  }
  for (const auto& [figure, value] : pair[kNew]) {
    const auto before = pair[kOld].find(figure);
    figures_[figure].after.add(value);
    figures_[figure].differences.add(before == pair[kOld].end() ? value : value - before->second);
  }
}

Change Tally::change(std::size_t figure) const {
  const auto& [before, after, differences] = figures_[figure];
  const double old_runs = sides_.runs[kOld].size();
  const double new_runs = sides_.runs[kNew].size();
  return compare({before.padded_to(old_runs), after.padded_to(new_runs),
                  old_runs == new_runs ? differences.padded_to(old_runs) : Spread()},
                 sides_.noise);
}

}  // namespace spent::profile::diff
