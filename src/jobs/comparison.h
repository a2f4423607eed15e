#pragma once

#include <optional>
#include <vector>

#include "jobs/groups.h"

/// A period beside the one before it.
namespace spent::jobs {

/// Ends where `period` starts: as many months, if that is whole months, and otherwise as long.
Span period_before(const Calendar& calendar, Span period);

/// How much of a period some logs seem to have. A dump of a later one still has the long runs that began in
/// it, so this goes by when their first run ended.
struct Coverage {
  enum class Extent : std::uint8_t { none, part, whole };

  Extent extent = Extent::whole;
  Instant from = 0;  ///< Of a part.
};
Coverage coverage_of(const Ledger& ledger, Span period);

struct ComparedGroup {
  Group now;  ///< It has the labels, also where only `before` has jobs.
  Group before;
};
struct ComparedSums {
  std::vector<ComparedGroup> groups;
  ComparedGroup whole;
};
/// Days, weeks and months are paired by their place in each period.
ComparedSums compare_sums(const Selection& now, const Selection& before, const std::vector<GroupKey>& keys);

/// A job that ran in both periods.
struct Recurrence {
  struct Side {
    const Job* latest = nullptr;  ///< Its request is that of the period.
    Usage usage;                  ///< Of the whole runs that asked for the same.
  };
  Side now;
  Side before;

  bool request_changed() const;
  /// What the runs of now would have held more, at the earlier mean for a run. Nothing unless the request
  /// changed.
  std::optional<double> saved(Sum Usage::*measure) const;
};
/// Those whose request changed come first, the largest saving at the top.
std::vector<Recurrence> recurrences(const Selection& now, const Selection& before);

}  // namespace spent::jobs
