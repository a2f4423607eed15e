#include "terminal/profile/figures.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "profile/findings.h"

namespace spent::terminal {

namespace {

/// Works out beside it what every pane needs.
double prepared_total(const profile::Sums& sums, const profile::Metric& metric) {
  constexpr std::size_t kManyNodes = 50'000;
  if (sums.profile().tree.size() > kManyNodes)
    sums.side_by_side({[&] { sums.nesting(); }, [&] { sums.node_totals(metric); },
                       [&] { sums.frame_selves(metric); }, [&] { sums.total(metric); },
                       [&] { sums.groups(profile::Grouping::line); }});
  return sums.total(metric);
}

}  // namespace

Figures::Figures(std::shared_ptr<const profile::Profile> shown, profile::Sums its_sums,
                 const std::string& metric_name)
    : profile(*shown),
      sums(std::move(its_sums)),
      metric(profile.metric(metric_name)),
      total(prepared_total(sums, metric)),
      total_in_words(views::total_in_words(sums, metric)),
      owner_(std::move(shown)) {}

const std::map<std::uint32_t, profile::Cost>& Figures::lines_of(profile::FileId file) {
  const auto [lines, is_new] = lines_.try_emplace(file);
  if (!is_new) return lines->second;
  const std::vector<profile::Groups::Key>& keys = sums.groups(profile::Grouping::line).keys;
  for (std::size_t group = 0; group < keys.size(); ++group) {
    if (keys[group].file != file) continue;
    const profile::Cost& cost = sums.group_costs(metric, profile::Grouping::line)[group];
    if (cost.self != 0 || cost.total != 0) lines->second[keys[group].line] = cost;
  }
  return lines->second;
}

const profile::Cost* Figures::cost_of(profile::FileId file, std::uint32_t line) {
  const auto& lines = lines_of(file);
  const auto found = lines.find(line);
  return found == lines.end() ? nullptr : &found->second;
}

const views::CostliestLines& Figures::costliest_lines() {
  if (!costliest_lines_) costliest_lines_.emplace(sums, metric);
  return *costliest_lines_;
}

const std::vector<Finding>& Figures::findings() {
  if (!findings_) findings_ = profile::findings(sums);
  return *findings_;
}

const std::vector<profile::Piece>& Figures::pieces() {
  if (pieces_) return *pieces_;
  const bool ranged = std::ranges::any_of(profile.symbols.ranges(), &profile::Range::has_columns);
  return pieces_.emplace(ranged ? heat_pieces(sums, metric) : std::vector<profile::Piece>());
}

profile::LazyTree& Figures::tree(bool inverted) {
  std::optional<profile::LazyTree>& tree = trees_.at(inverted ? 1 : 0);
  if (!tree) tree.emplace(sums, metric, inverted);
  return *tree;
}

const Figures::Top& Figures::top(profile::Grouping grouping, profile::Order order) {
  return tops_.try_emplace({grouping, order}, *this, grouping, order).first->second;
}

std::string Figures::amount(double value, bool estimated) const {
  return views::estimate_mark(estimated && value != 0) + format_quantity(value, metric.unit);
}

int Figures::amount_width() const {
  constexpr std::size_t kOfAnyUnit = 8;
  const std::size_t mark = metric.is_estimate(profile::Basis::sum_of_nodes) ? 2 : 0;
  return static_cast<int>(std::max(kOfAnyUnit, display_width(amount(total))) + mark);
}

std::string Figures::percent(double value) const {
  return format_quantity(share(value, total), unit::kFraction);
}

std::string Figures::in_words(const profile::Cost& cost) const {
  const auto figure = [&](double value, bool estimated) {
    return fmt::format("{} ({})", amount(value, estimated), percent(value));
  };
  if (metric.adding != profile::Adding::sum) return figure(cost.self, cost.self_estimated);
  return fmt::format("self {} · total {}", figure(cost.self, cost.self_estimated),
                     figure(cost.total, cost.estimated));
}

}  // namespace spent::terminal
