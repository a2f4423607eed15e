#pragma once

#include <algorithm>
#include <vector>

#include "base/units.h"
#include "profile/held/grid.h"

namespace spent::formats::recording {

/// A running total over time, such as a thread's CPU time. It rises evenly within each stretch.
class Curve {
 public:
  /// Stretches come in order, and do not overlap.
  void add(const profile::Stretch& stretch) {
    if (stretch.amount <= 0) return;
    stretches_.push_back(stretch);
    totals_.push_back(total() + stretch.amount);
  }

  double total() const { return totals_.empty() ? 0 : totals_.back(); }
  const std::vector<profile::Stretch>& stretches() const { return stretches_; }

  double at(double time) const {
    const auto stretch = std::ranges::upper_bound(stretches_, time, {}, &profile::Stretch::to);
    if (stretch == stretches_.end()) return total();
    const double to_come = std::min(1.0, share(stretch->to - time, stretch->to - stretch->from));
    return totals_[stretch - stretches_.begin()] - to_come * stretch->amount;
  }
  double between(double from, double to) const { return std::max(0.0, at(to) - at(from)); }

  /// When the total first reached this amount, and when it went on from it. There must be a stretch.
  double reaches(double amount) const { return time_in(std::ranges::lower_bound(totals_, amount), amount); }
  double leaves(double amount) const { return time_in(std::ranges::upper_bound(totals_, amount), amount); }

 private:
  double time_in(std::vector<double>::const_iterator total, double amount) const {
    if (total == totals_.end()) return stretches_.back().to;
    const profile::Stretch& stretch = stretches_[total - totals_.begin()];
    return stretch.to - (stretch.to - stretch.from) * std::min(1.0, (*total - amount) / stretch.amount);
  }

  std::vector<profile::Stretch> stretches_;
  std::vector<double> totals_;  ///< At the end of each.
};

}  // namespace spent::formats::recording
