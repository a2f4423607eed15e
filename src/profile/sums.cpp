#include "profile/sums.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <optional>

#include "base/threads.h"
#include "profile/aggregate.h"
#include "profile/track_loads.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

/// A result that the first to ask works out, while the others wait.
template <class Result>
class Once {
 public:
  const Result& operator()(auto work_out) {
    const std::lock_guard working(mutex_);
    if (!result_) result_.emplace(work_out());
    return *result_;
  }

 private:
  std::mutex mutex_;
  std::optional<Result> result_;
};

template <class Result>
class ByGrouping {
 public:
  Once<Result>& operator[](Grouping grouping) { return each_.at(static_cast<std::size_t>(grouping)); }

 private:
  std::array<Once<Result>, static_cast<std::size_t>(Grouping::track) + 1> each_;
};

}  // namespace

struct Sums::Known {
  struct OfMetric {
    Once<double> total;
    Once<bool> totals_are_weights;
    Once<std::vector<double>> node_totals, node_weights, frame_selves, track_totals;
    ByGrouping<std::vector<Cost>> costs, selves;
  };

  OfMetric& of(const Metric& metric) {
    const std::lock_guard adding(mutex);
    return metrics[&metric];
  }

  Once<Nesting> nesting;
  Once<TrackLoads> loads;
  ByGrouping<Groups> groups;
  std::mutex mutex;
  std::map<const Metric*, OfMetric> metrics;
};

Sums::Sums(const Profile& profile, unsigned threads)
    : profile_(&profile), threads_(threads), known_(std::make_shared<Known>()) {}

const Nesting& Sums::nesting() const {
  return known_->nesting(
      [&] { return Nesting(profile_->tree.parents(), profile_->tree.known_depth_first()); });
}

const Groups& Sums::groups(Grouping grouping) const {
  return known_->groups[grouping]([&] { return group_frames(*profile_, grouping); });
}

const TrackLoads& Sums::loads() const {
  return known_->loads([&] { return TrackLoads(*profile_, threads_); });
}

double Sums::total(const Metric& metric) const {
  return known_->of(metric).total([&] { return metric.total(); });
}

const std::vector<double>& Sums::node_totals(const Metric& metric) const {
  return known_->of(metric).node_totals([&] { return profile::node_totals(*profile_, metric); });
}

const std::vector<double>& Sums::frame_selves(const Metric& metric) const {
  return known_->of(metric).frame_selves([&] { return profile::frame_selves(*profile_, metric); });
}

const std::vector<double>& Sums::track_totals(const Metric& metric) const {
  return known_->of(metric).track_totals([&] { return profile::track_totals(*profile_, metric, threads_); });
}

const std::vector<Cost>& Sums::group_costs(const Metric& metric, Grouping grouping) const {
  return known_->of(metric).costs[grouping](
      [&] { return profile::group_costs(*this, metric, groups(grouping)); });
}

const std::vector<Cost>& Sums::group_selves(const Metric& metric, Grouping grouping) const {
  return known_->of(metric).selves[grouping](
      [&] { return profile::group_selves(*this, metric, groups(grouping)); });
}

const std::vector<double>& Sums::node_weights(const Metric& metric) const {
  Known::OfMetric& known = known_->of(metric);
  const bool stated = !metric.stated.node_totals.empty();
  if (known.totals_are_weights(
          [&] { return !stated && metric.adding == Adding::sum && !metric.has_negative_costs(); }))
    return node_totals(metric);
  return known.node_weights([&] {
    std::vector<double> weights = stated ? metric.stated.node_totals : metric.self;
    for (double& weight : weights) weight = std::abs(weight);
    return stated ? weights : subtree_sums(profile_->tree.parents(), std::move(weights));
  });
}

void Sums::side_by_side(const std::vector<std::function<void()>>& questions) const {
  // The questions go through the profile several times.
  constexpr std::size_t kPasses = 8;
  spent::side_by_side(threads_worth(kPasses * profile_->size(), threads_), questions);
}

}  // namespace spent::profile
