#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/bill.h"
#include "profile/aggregate.h"

/// What is said of a priced profile, in the terminal, in JSON and in the report alike.
namespace spent::views::pricing {

/// The jobs that a profile stands for.
struct Terms {
  jobs::Bill bill;
  std::optional<double> rate;
  std::string scope;  ///< "in March 2026, over 412 jobs".
  Value since;        ///< RFC 3339, or null.
  Value until;

  jobs::LeftOutCounts left_out;
  bool is_recorded = false;  ///< The profile was recorded in the job, so it is a part of it and no sample.

  double idle_shared = 0;  ///< The part of the bill's idle hours that goes to stacks.

  static Terms of(const jobs::Selection& selection, std::optional<double> rate,
                  std::optional<double> recorded_cpu_seconds);
  std::optional<double> cost(double core_hours) const;
};

/// A part of the bill.
struct Item {
  std::string key;  ///< For programs: "idle".
  std::string label;
  double core_hours = 0;
};

/// A profile with its terms. It has the metric core_hours if their bill knows_use().
/// Both must outlive it.
class Statement {
 public:
  Statement(const profile::Profile& profile, const Terms& terms, profile::Grouping grouping);

  const Terms& terms() const { return terms_; }
  const profile::Metric& metric() const { return metric_; }
  /// The groups that cost anything, by their own core-hours.
  const std::vector<profile::Row>& rows() const { return rows_; }
  /// By the group's index.
  const profile::Cost& core_hours(std::uint32_t group) const {
    return sums_.group_costs(metric_, grouping_)[group];
  }

  /// Where the row is, with its label as the text.
  Finding place_of(const profile::Row& row) const;
  /// "model.R:14 cost 3,100 core-hours in March 2026, over 412 jobs."
  std::string headline() const;
  /// What makes up the bill together with the groups that are listed, whose own core-hours are `listed`.
  std::vector<Item> rest(double listed) const;
  /// The assumption, then what the bill leaves out.
  std::vector<std::string> notes() const;
  Value::Object to_value(double listed) const;

 private:
  double idle_shared() const;

  const profile::Profile& profile_;
  const Terms& terms_;
  const profile::Metric& metric_;
  profile::Grouping grouping_;
  profile::Sums sums_;
  std::vector<profile::Row> rows_;
};

}  // namespace spent::views::pricing
