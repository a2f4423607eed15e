#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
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
  Figures(std::shared_ptr<const profile::Profile> shown, profile::Sums its_sums,
          const std::string& metric_name);

  const profile::Profile& profile;
  const profile::Sums sums;
  const profile::Metric& metric;
  const double total;
  const std::string total_in_words;
  /// The costliest stack of each function, file and line that has been selected.
  std::map<std::tuple<std::size_t, std::size_t, std::uint32_t>, profile::NodeId> stacks;

  const std::vector<double>& node_totals() const { return sums.node_totals(metric); }
  const profile::Cost& cost_of(profile::FunctionId function) const {
    return sums.group_costs(metric, profile::Grouping::function)[function];
  }
  /// The lines of a file that cost anything.
  const std::map<std::uint32_t, profile::Cost>& lines_of(profile::FileId file);
  /// Null for a line without cost.
  const profile::Cost* cost_of(profile::FileId file, std::uint32_t line);
  const views::CostliestLines& costliest_lines();
  const std::vector<Finding>& findings();
  /// Empty unless the profile has ranges within lines.
  const std::vector<profile::Piece>& pieces();
  profile::LazyTree& tree(bool inverted);

  /// All the rows of `spent top`, and their table.
  struct Top {
    Top(const Figures& figures, profile::Grouping grouping, profile::Order order)
        : costs(figures.sums, figures.metric, grouping, order, 0), table(costs.columns().build()) {}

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
  std::map<std::size_t, std::map<std::uint32_t, profile::Cost>> lines_;  ///< By file.
  std::optional<views::CostliestLines> costliest_lines_;
  std::optional<std::vector<Finding>> findings_;
  std::optional<std::vector<profile::Piece>> pieces_;
  std::array<std::optional<profile::LazyTree>, 2> trees_;
  std::map<std::pair<profile::Grouping, profile::Order>, Top> tops_;
};

}  // namespace spent::terminal
