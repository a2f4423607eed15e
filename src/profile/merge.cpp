#include "profile/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/units.h"
#include "profile/aggregate.h"
#include "profile/transfer.h"

namespace spent::profile {
namespace {

void add_stated(const Profile& part, const Metric& from, const std::vector<NodeId>& places,
                SymbolMap& translate, Metric& to) {
  const Stated& stated = from.stated;
  Stated& sum = to.stated;
  sum.total = sum.total.value_or(0) + from.total();
  for (std::size_t node = 0; node < stated.node_totals.size(); ++node) {
    sum.node_totals.resize(std::max<std::size_t>(sum.node_totals.size(), places[node] + 1));
    sum.node_totals[places[node]] += stated.node_totals[node];
  }
  if (from.accuracy != Accuracy::exact) {
    const std::vector<double> selves = frame_selves(part, from);
    for (std::size_t frame = 0; frame < selves.size(); ++frame)
      sum.frame_selves[translate(FrameId(frame))] += selves[frame];
  }
  for (const auto& [function, total] : stated.function_totals)
    sum.function_totals[translate(function)] += total;
  for (const auto& [range, total] : stated.line_totals) sum.line_totals[translate(range)] += total;
  for (const Arc& arc : stated.arcs)
    sum.arcs.push_back({translate(arc.caller), translate(arc.callee), arc.value});
}

/// Queries prefer stated figures, so those of only some parts would pass for the sum of all.
bool stated_alike(const Metric& one, const Metric& other) {
  return one.accuracy == other.accuracy && one.stated.node_totals.empty() == other.stated.node_totals.empty();
}

void drop_partial_figures(std::span<const Profile* const> parts, Metric& sum) {
  const Metric& first = parts.front()->metric(sum.name);
  if (std::ranges::all_of(parts,
                          [&](const Profile* part) { return stated_alike(first, part->metric(sum.name)); }))
    return;
  sum.stated = {.total = sum.stated.total};
  sum.accuracy = Accuracy::estimated;
}

/// Processes take their censuses at different moments, so the nth of each are added.
class CensusSum {
 public:
  void add(const Censuses& censuses, const std::vector<NodeId>& places) {
    times_.resize(std::max(times_.size(), censuses.times.size()));
    bands_.resize(times_.size());
    std::size_t reading = 0;
    for (std::size_t census = 0; census < censuses.times.size(); ++census) {
      times_[census] = std::max(times_[census], censuses.times[census]);
      for (; reading < censuses.ends[census]; ++reading) {
        bands_[census][places[censuses.bands[reading]]] += censuses.bytes[reading];
      }
    }
  }

  Censuses result() const {
    Censuses sum;
    for (std::size_t census = 0; census < times_.size(); ++census) {
      sum.times.push_back(std::max(times_[census], census == 0 ? 0 : sum.times.back()));
      for (const auto& [band, bytes] : bands_[census]) {
        sum.bands.emplace_back(band);
        sum.bytes.push_back(bytes);
      }
      sum.ends.push_back(static_cast<std::uint32_t>(sum.bands.size()));
    }
    return sum;
  }

 private:
  std::vector<double> times_;
  std::vector<std::map<std::size_t, double>> bands_;
};

/// Percentages of different wholes cannot be added.
void drop_percentages(Profile& profile) {
  const std::string default_name = profile.metric().name;
  const auto is_percent = [](const Metric& metric) { return metric.unit == unit::kPercent; };
  if (std::ranges::all_of(profile.metrics, is_percent) || std::erase_if(profile.metrics, is_percent) == 0)
    return;
  const Metric* kept = profile.find_metric(default_name);
  profile.default_metric = kept == nullptr ? 0 : static_cast<std::size_t>(kept - profile.metrics.data());
  profile.sample_metric.reset();
}

/// A column that only some of the parts had no longer lines up with the entries.
void drop_partial_columns(Profile& sum) {
  const auto drop_if_partial = [&](SampleValues& values) {
    if (values.size() != sum.timeline.nodes.size()) values = {};
  };
  for (Metric& metric : sum.metrics) drop_if_partial(metric.per_sample);
  drop_if_partial(sum.timeline.heap_levels);
  drop_if_partial(sum.timeline.detail_indexes);
}

}  // namespace

bool same_metrics(const Profile& one, const Profile& other) {
  return one.metrics.size() == other.metrics.size() &&
         std::ranges::all_of(one.metrics, [&](const Metric& metric) {
           const Metric* twin = other.find_metric(metric.name);
           return twin != nullptr && twin->unit == metric.unit && twin->adding == metric.adding;
         });
}

Profile merged(std::span<const Profile* const> profiles, std::string name) {
  const Profile& first = *profiles.front();
  Profile sum = empty_like(first);
  sum.name = std::move(name);
  drop_percentages(sum);
  CensusSum censuses;
  for (std::size_t lane = 0; lane < profiles.size(); ++lane) {
    const Profile& part = *profiles[lane];
    if (!same_metrics(first, part)) {
      throw Error(
          fmt::format("profiles with different metrics or units cannot be added: one has {}; another has {}",
                      first.metric_names(), part.metric_names()));
    }
    SymbolMap translate(part.symbols, sum.symbols);
    for (FrameId frame(0); frame < part.symbols.frames().size(); frame = FrameId(frame + 1)) translate(frame);
    std::vector<NodeId> places{kRoot};
    for (NodeId node(1); node < part.tree.size(); node = NodeId(node + 1)) {
      places.push_back(sum.tree.child(places[part.tree.parent(node)], translate(part.tree.frame(node))));
    }
    transfer_costs(part, places, sum);
    for (std::size_t entry = 0; entry < part.timeline.nodes.size(); ++entry) {
      sum.timeline.lanes.push_back(static_cast<double>(lane));
    }
    for (Metric& metric : sum.metrics) {
      add_stated(part, part.metric(metric.name), places, translate, metric);
      if (metric.adding == Adding::peak && lane > 0) metric.accuracy = Accuracy::estimated;
    }
    censuses.add(part.censuses, places);
    sum.warnings.insert(sum.warnings.end(), part.warnings.begin(), part.warnings.end());
    // Only what holds for every part describes the sum.
    std::erase_if(sum.info,
                  [&](const auto& entry) { return entry.second != member(part.info, entry.first); });
  }
  sum.censuses = censuses.result();
  drop_partial_columns(sum);
  for (Metric& metric : sum.metrics) drop_partial_figures(profiles, metric);
  sum.finish();
  return sum;
}

}  // namespace spent::profile
