#include "terminal/profile/figures.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "profile/findings.h"

namespace spent::terminal {

const std::vector<double>& Figures::node_totals() {
  if (!node_totals_) node_totals_ = profile::node_totals(profile, metric);
  return *node_totals_;
}

const profile::Cost& Figures::cost_of(profile::FunctionId function) {
  if (!functions_) {
    functions_.emplace(profile.symbols.functions().size());
    for (const profile::Row& row : top().costs.rows()) (*functions_)[row.function] = row;
  }
  // No table has a row for a call site.
  if (profile.symbols[function].kind == profile::Kind::call_site && !std::exchange(has_call_sites_, true))
    functions_ = group_costs(profile, metric, group_frames(profile, profile::Grouping::function));
  return (*functions_)[function];
}

const std::vector<profile::Row>& Figures::lines() {
  if (lines_) return *lines_;
  lines_ = profile.symbols.ranges().empty()
               ? std::vector<profile::Row>()
               : top_rows(profile, metric, profile::Grouping::line, profile::Order::total);
  for (const profile::Row& row : *lines_) line_indexes_[{row.file, row.line}] = &row - lines_->data();
  return *lines_;
}

const profile::Row* Figures::cost_of(profile::FileId file, std::uint32_t line) {
  const std::vector<profile::Row>& all = lines();
  const auto found = line_indexes_.find({file, line});
  return found == line_indexes_.end() ? nullptr : &all[found->second];
}

const views::CostliestLines& Figures::costliest_lines() {
  if (!costliest_lines_) costliest_lines_.emplace(profile, metric);
  return *costliest_lines_;
}

const std::vector<Finding>& Figures::findings() {
  if (!findings_) findings_ = profile::findings(profile);
  return *findings_;
}

const std::vector<profile::Piece>& Figures::pieces() {
  if (pieces_) return *pieces_;
  const bool ranged = std::ranges::any_of(profile.symbols.ranges(), &profile::Range::has_columns);
  return pieces_.emplace(ranged ? heat_pieces(profile, metric) : std::vector<profile::Piece>());
}

profile::LazyTree& Figures::tree(bool inverted) {
  std::optional<profile::LazyTree>& tree = trees_.at(inverted ? 1 : 0);
  if (!tree) tree.emplace(profile, metric, inverted);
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
