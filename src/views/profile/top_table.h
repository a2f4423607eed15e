#pragma once

#include "profile/aggregate.h"
#include "views/profile/columns.h"

namespace spent::views {

/// The costliest groups of a profile, which must outlive it.
class TopTable {
 public:
  /// A `limit` of 0 keeps every row.
  TopTable(const profile::Sums& sums, const profile::Metric& metric, profile::Grouping grouping,
           profile::Order order, std::size_t limit);

  const std::vector<profile::Row>& rows() const { return rows_; }
  /// The table, open for further columns. It refers to this object.
  TableBuilder columns() const;
  /// Says what the rows leave out.
  void print_footer(Output& out, const Terminal& terminal) const;

 private:
  void add_names(TableBuilder& table) const;
  void add_costs(TableBuilder& table) const;
  void add_event_statistics(TableBuilder& table) const;
  void add_companion(TableBuilder& table, std::string_view metric_name) const;
  void add_outlines(TableBuilder& table) const;
  void add_sources(TableBuilder& table) const;
  void add_track_facts(TableBuilder& table) const;

  profile::Sums sums_;
  const profile::Profile& profile_;
  const profile::Metric& metric_;
  profile::Order order_;
  const profile::Groups& groups_;
  std::vector<profile::Row> rows_;
  std::size_t omitted_ = 0;
  double in_groups_ = 0;  ///< The self cost of all rows, with those that are left out.
};

/// "function", "line", "file", "module" or "track".
std::string_view grouping_name(profile::Grouping grouping);

}  // namespace spent::views
