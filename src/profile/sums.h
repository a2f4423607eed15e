#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "profile/groups.h"
#include "profile/nesting.h"

namespace spent::profile {

class TrackLoads;

struct Cost {
  double self = 0;
  double total = 0;        ///< Counts a recursive group once for each stack.
  bool estimated = false;  ///< Of the total.
  bool self_estimated = false;
};

/// The sums that the questions about one profile share, each worked out when it is first asked for. Copies
/// share them too. A profile converts to this, for a single question.
/// The profile and the metrics must outlive it and stay as they are.  Several threads may ask at once.
class Sums {
 public:
  Sums(const Profile& profile, unsigned threads = 1);

  const Profile& profile() const { return *profile_; }
  unsigned threads() const { return threads_; }
  const Nesting& nesting() const;
  const Groups& groups(Grouping grouping) const;
  const TrackLoads& loads() const;

  /// As Metric::total, and as the functions of these names.
  double total(const Metric& metric) const;
  const std::vector<double>& node_totals(const Metric& metric) const;
  const std::vector<double>& frame_selves(const Metric& metric) const;
  const std::vector<double>& track_totals(const Metric& metric) const;
  const std::vector<Cost>& group_costs(const Metric& metric, Grouping grouping) const;
  const std::vector<Cost>& group_selves(const Metric& metric, Grouping grouping) const;
  /// For each node, the size of all that is in and below it, whatever the signs.
  const std::vector<double>& node_weights(const Metric& metric) const;

  /// Asks them on as many threads as the profile's size is worth.
  void side_by_side(const std::vector<std::function<void()>>& questions) const;

 private:
  struct Known;

  const Profile* profile_;
  unsigned threads_;
  std::shared_ptr<Known> known_;
};

}  // namespace spent::profile
