#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "profile/aggregate.h"
#include "profile/heat.h"
#include "profile/lazy_tree.h"
#include "views/profile/summary_view.h"
#include "views/profile/top_table.h"

namespace spent::terminal {

/// What the panes ask of one profile by one metric, each worked out when it is first needed.
class Figures {
 public:
  Figures(std::shared_ptr<const profile::Profile> shown, const std::string& metric_name)
      : profile(*shown),
        metric(profile.metric(metric_name)),
        total(metric.total()),
        total_in_words(views::total_in_words(metric)),
        owner_(std::move(shown)) {}

  const profile::Profile& profile;
  const profile::Metric& metric;
  const double total;
  const std::string total_in_words;

  const std::vector<double>& node_totals();
  const profile::Cost& cost_of(profile::FunctionId function);
  /// Null for a line without cost.
  const profile::Row* cost_of(profile::FileId file, std::uint32_t line);
  /// The lines that cost anything, the costliest with its callees first.
  const std::vector<profile::Row>& lines();
  const views::CostliestLines& costliest_lines();
  const std::vector<Finding>& findings();
  /// Empty unless the profile has ranges within lines.
  const std::vector<profile::Piece>& pieces();
  profile::LazyTree& tree(bool inverted);

  /// All the rows of `spent top`, and their table.
  struct Top {
    Top(const Figures& figures, profile::Grouping grouping, profile::Order order)
        : costs(figures.profile, figures.metric, grouping, order, 0), table(costs.columns().build()) {}

    views::TopTable costs;
    views::Table table;
  };
  const Top& top(profile::Grouping grouping = profile::Grouping::function,
                 profile::Order order = profile::Order::self);

  /// "≈ 1.20 s".
  std::string amount(double value, bool estimated = false) const;
  /// The columns that any amount needs.
  int amount_width() const;
  /// "15.5%".
  std::string percent(double value) const;
  /// "self 1.20 s (15.5%) · total 3.00 s (38.7%)", or just one figure where the two are always the same.
  std::string in_words(const profile::Cost& cost) const;

 private:
  std::shared_ptr<const profile::Profile> owner_;
  std::optional<std::vector<double>> node_totals_;
  std::optional<std::vector<profile::Cost>> functions_;
  bool has_call_sites_ = false;
  std::optional<std::vector<profile::Row>> lines_;
  absl::flat_hash_map<std::pair<profile::FileId, std::uint32_t>, std::size_t> line_indexes_;
  std::optional<views::CostliestLines> costliest_lines_;
  std::optional<std::vector<Finding>> findings_;
  std::optional<std::vector<profile::Piece>> pieces_;
  std::array<std::optional<profile::LazyTree>, 2> trees_;
  std::map<std::pair<profile::Grouping, profile::Order>, Top> tops_;
};

}  // namespace spent::terminal
