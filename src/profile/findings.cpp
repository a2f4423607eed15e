#include "profile/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "base/units.h"
#include "profile/activities.h"
#include "profile/aggregate.h"
#include "profile/bands.h"
#include "profile/growth.h"
#include "profile/held/culprit.h"
#include "profile/held/findings.h"

namespace spent::profile {
namespace {

using Findings = std::vector<Finding>;

constexpr std::size_t kMostFindings = 5;
constexpr double kEnoughSamples = 100;
constexpr double kDominantShare = 0.4;
constexpr double kRoundingLoss = 0.05;
constexpr double kTinyEventMicroseconds = 20;
constexpr double kManyTinyEvents = 1000;
constexpr std::size_t kLeastCensuses = 8;
constexpr double kNotableBandShare = 0.1;
constexpr double kNotableBandBytes = 1 << 20;

std::string noun_for(const Metric& metric) {
  if (metric.role == Role::time || metric.is_time()) return "time";
  return metric.role == Role::allocation ? "allocation" : metric.heading();
}

Finding finding_at(const Profile& profile, const Groups::Key& key, std::string rule, std::string text) {
  return {std::move(rule), std::move(text), std::string(profile.symbols[key.file]), key.line,
          std::string(key.name)};
}

void few_samples(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  const Metric* counted = profile.metric_with(Role::samples);
  const double samples = counted == nullptr ? 0 : sums.total(*counted);
  if (samples <= 0 || samples >= kEnoughSamples) return;
  const double margin = std::min(1.96 * 0.5 / std::sqrt(samples), 1.0);  // At 95%, for a share of a half.
  found.push_back(
      {"few-samples", fmt::format("With only {}, a share can be off by {:.0f} percentage points. Profile a "
                                  "longer run, or sample more often.",
                                  count_of(samples, "sample"), 100 * margin)});
}

void rounding_loss(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  const Metric* worst = nullptr;
  double worst_kept = 1 + kRoundingLoss;
  for (const Metric& metric : profile.metrics) {
    if (metric.accuracy != Accuracy::rounded || sums.total(metric) == 0) continue;
    const double kept = std::accumulate(metric.self.begin(), metric.self.end(), 0.0) / sums.total(metric);
    if (std::abs(kept - 1) > std::abs(worst_kept - 1)) std::tie(worst, worst_kept) = std::pair(&metric, kept);
  }
  if (worst == nullptr) return;
  found.push_back(
      {"rounding", fmt::format("The file's rows are rounded, and add up to {} of the {}, so sums over "
                               "many rows are unreliable. {}",
                               whole_percent(worst_kept), noun_for(*worst), profile.how_to_get_exact)});
}

/// The one line or ordinary function with the most self cost, if it has kDominantShare of the metric.
std::optional<Row> dominant_row(const Sums& sums, const Metric& metric, Grouping grouping) {
  const Profile& profile = sums.profile();
  const double total = sums.total(metric);
  if (metric.adding != Adding::sum || total <= 0) return std::nullopt;
  const std::vector<Cost>& selves = sums.group_selves(metric, grouping);
  std::vector<Row> rows;
  for (std::uint32_t group = 0; group < selves.size(); ++group) {
    if (std::abs(selves[group].self) >= kDominantShare * total)
      rows.push_back({sums.groups(grouping).keys[group], selves[group], group});
  }
  // Totals take long to work out, and only choose between equals.
  if (rows.size() > 2 || (rows.size() == 2 && std::abs(rows[0].self) == std::abs(rows[1].self))) {
    for (Row& row : rows) row.total = sums.group_costs(metric, grouping)[row.group].total;
  }
  keep_largest(profile, rows, Order::self);
  for (const Row& row : rows) {
    if (row.self < 0) break;  // Among differences, the largest is a saving.
    if (!row.function.valid() || profile.symbols[row.function].kind == Kind::ordinary) return row;
  }
  return std::nullopt;
}

std::string subject_of(const Profile& profile, const Row& row) {
  std::string name = elide_middle(label(profile, row), 80);
  if (!row.function.valid() || row.line == 0) return name;
  return fmt::format("{} ({})", name, label(profile, {.file = row.file, .line = row.line}));
}

void dominant_code(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  // Where ranges are spans of whole functions, the function is the better name for the same cost.
  std::vector groupings{Grouping::function};
  if (std::ranges::none_of(profile.symbols.ranges(), &Range::has_columns))
    groupings.insert(groupings.begin(), Grouping::line);

  const Metric& main = profile.metric();
  const Metric* alloc = profile.metric_with(Role::allocation);
  if (alloc == &main) alloc = nullptr;
  for (const Metric* metric : {&main, alloc}) {
    for (const Grouping grouping : groupings) {
      const std::optional<Row> row = metric == nullptr ? std::nullopt : dominant_row(sums, *metric, grouping);
      if (!row) continue;
      std::string text = fmt::format("{} takes {} of the {}", subject_of(profile, *row),
                                     whole_percent(row->self / sums.total(*metric)), noun_for(*metric));
      const double also =
          metric == &main && alloc != nullptr
              ? share(sums.group_selves(*alloc, grouping)[row->group].self, sums.total(*alloc))
              : 0;
      text += also >= kDominantShare ? fmt::format(" and {} of the allocation.", whole_percent(also))
                                     : fmt::format(" ({}).", format_quantity(row->self, metric->unit));
      found.push_back(finding_at(profile, *row, metric == &main ? "dominant" : "dominant-allocation", text));
      if (also >= kDominantShare) return;
      break;
    }
  }
}

struct KindRule {
  Kind kind;
  double threshold;
  std::string_view subject;
  std::string_view advice;
};

constexpr std::array kKindRules{
    KindRule{Kind::gc, 0.2, "Garbage collection takes", "Allocate less, or give the heap more room."},
    KindRule{Kind::jit, 0.1, "Compiling at run time takes",
             "Warm the code up first, or profile a longer run."},
    KindRule{Kind::copy, 0.2, "Copies take",
             "Keep data where it is used, and move it in fewer, larger pieces."},
    KindRule{Kind::idle, 0.5, "Idling takes", "The program waits, or has more cores than it can use."},
};

void overheads(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  const Metric& metric = profile.metric();
  if (metric.adding != Adding::sum || sums.total(metric) <= 0 || metric.unit == unit::kBytes) return;
  Groups kinds;
  kinds.keys.resize(kKindRules.size());
  for (const Frame& frame : profile.symbols.frames()) {
    const Kind kind = frame.function.valid() ? profile.symbols[frame.function].kind : Kind::ordinary;
    const auto* rule = std::ranges::find(kKindRules, kind, &KindRule::kind);
    kinds.of_frame.push_back(rule == kKindRules.end() ? Groups::kNone : rule - kKindRules.begin());
  }
  if (std::ranges::count(kinds.of_frame, Groups::kNone) == std::ssize(kinds.of_frame)) return;
  kinds.grouping = Grouping::module;  // Any grouping for which no totals are stated.
  const std::vector<Cost> costs = group_costs(sums, metric, kinds);
  for (std::size_t index = 0; index < kKindRules.size(); ++index) {
    const KindRule& rule = kKindRules[index];
    if (costs[index].total < rule.threshold * sums.total(metric)) continue;
    Finding finding{std::string(kind_name(rule.kind)),
                    fmt::format("{} {} of the {} ({}). {}", rule.subject,
                                whole_percent(costs[index].total / sums.total(metric)), noun_for(metric),
                                format_quantity(costs[index].total, metric.unit), rule.advice)};
    for (const Row& row : top_rows(sums, metric, Grouping::function, Order::total)) {
      if (finding.name.empty() && profile.symbols[row.function].kind == rule.kind) finding.name = row.name;
    }
    found.push_back(std::move(finding));
  }
}

/// By what a stack does itself, since a runtime such as OpenMP's is also the caller of all the work.
void spinning(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  constexpr double kNotableSpinning = 0.2;
  const Metric& metric = profile.metric();
  if (metric.adding != Adding::sum || metric.unit == unit::kBytes) return;
  if (std::ranges::count(profile.symbols.functions(), Kind::waiting, &Function::kind) == 0) return;
  const std::vector<Activity> activity = activities(profile);
  double cost = 0;
  for (std::size_t node = 0; node < activity.size(); ++node)
    cost += activity[node] == Activity::spinning ? metric.self[node] : 0;
  if (cost <= 0 || cost < kNotableSpinning * sums.total(metric)) return;
  found.push_back({"spinning", fmt::format("Spinning in MPI or OpenMP takes {} of the {} ({}). Those cores "
                                           "look busy, but only wait for others.",
                                           whole_percent(cost / sums.total(metric)), noun_for(metric),
                                           format_quantity(cost, metric.unit))});
}

void tiny_events(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  const Metric* time = profile.duration_metric();
  if (!profile.timeline.holds_events || time == nullptr) return;
  const Groups& groups = sums.groups(Grouping::function);
  const std::vector<std::uint32_t> owner = owners(profile, groups);
  std::vector<double> counts(groups.keys.size());
  for (std::size_t event = 0; event < time->per_sample.size(); ++event) {
    const std::uint32_t group = owner[profile.timeline.nodes[event]];
    if (group != Groups::kNone && time->per_sample[event] < kTinyEventMicroseconds) ++counts[group];
  }
  const double tiny = std::accumulate(counts.begin(), counts.end(), 0.0);
  const auto events = static_cast<double>(time->per_sample.size());
  if (tiny < kManyTinyEvents || tiny < events / 2) return;
  const Groups::Key& commonest = groups.keys[std::ranges::max_element(counts) - counts.begin()];
  found.push_back(finding_at(
      profile, commonest, "tiny-events",
      fmt::format("{} of {} events take under {} µs each, most often {}. Starting them may cost more than "
                  "their work: do more in each.",
                  format_count(tiny), format_count(events), kTinyEventMicroseconds, commonest.name)));
}

void growing_band(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  const auto heap = std::ranges::find(profile.metrics, Adding::peak, &Metric::adding);
  if (heap == profile.metrics.end() || profile.censuses.times.size() < kLeastCensuses) return;
  constexpr std::size_t kLargestBands = 10;
  for (const Row& row : top_rows(sums, *heap, Grouping::function, Order::self, kLargestBands)) {
    if (row.self < std::max(kNotableBandShare * heap->total(), kNotableBandBytes)) return;
    if (steady_growth(band_series(profile, row.function)) == 0) continue;
    found.push_back(
        finding_at(profile, row, "growing-band",
                   fmt::format("{} keeps growing, to {} ({} of the peak heap): look for a space leak there.",
                               subject_of(profile, row), format_quantity(row.self, heap->unit),
                               whole_percent(row.self / heap->total()))));
    return;
  }
}

void of_reader(const Sums& sums, Findings& found) {
  std::ranges::copy(sums.profile().findings_of_reader, std::back_inserter(found));
}

void no_lines(const Sums& sums, Findings& found) {
  const Profile& profile = sums.profile();
  if (profile.symbols.ranges().empty() && profile.tree.size() > 1 && !profile.how_to_get_lines.empty()) {
    found.push_back({"no-lines", "The profile names no source lines. " + profile.how_to_get_lines});
  }
}

}  // namespace

std::vector<Finding> findings(const Sums& sums) {
  Findings found;
  uneven_tracks(sums.profile(), found);
  held_time_findings(sums.profile(), found);
  for (const auto rule : {few_samples, rounding_loss, growing_band, dominant_code, overheads, of_reader,
                          spinning, tiny_events, no_lines}) {
    rule(sums, found);
  }
  found.resize(std::min(found.size(), kMostFindings));
  return found;
}

}  // namespace spent::profile
