#pragma once

#include <algorithm>
#include <vector>

#include "jobs/selection.h"

namespace spent::jobs {

/// The days, months or the like in which a selection's jobs ran.
class Periods {
 public:
  enum class Weeks : std::uint8_t { cut_at_months, whole };

  Periods(const Selection& selection, Period period, Weeks weeks = Weeks::cut_at_months) {
    if (!selection.period()) return;
    window_ = *selection.period();
    // A user's window can span centuries. Periods are made only for the years that a job's times can be in.
    const Span possible{std::max<Instant>(window_.start, 0), std::min(window_.end, 2 * Instant{UINT32_MAX})};
    starts_ = selection.ledger().calendar().boundaries(possible, period);
    if (period == Period::week && weeks == Weeks::cut_at_months)
      cut_at_months(selection.ledger().calendar().boundaries(possible, Period::month));
  }

  std::size_t size() const { return starts_.empty() ? 0 : starts_.size() - 1; }
  /// The first and last are cut to the selection's period.
  Span operator[](std::size_t index) const {
    return {std::max(starts_[index], window_.start), std::min(starts_[index + 1], window_.end)};
  }

  /// 0 for a time before the first period, and size() for one after the last.
  std::size_t index_at(Instant time) const {
    return static_cast<std::size_t>(std::upper_bound(starts_.begin() + 1, starts_.end(), time) -
                                    starts_.begin()) -
           1;
  }

  /// Calls `visit(index, share)` for each period in which the job ran, in order. It must have a start.
  template <class Visit>
  void split(const Job& job, Visit visit) const {
    const Span span = *job.span();
    for (std::size_t index = index_at(span.start); index < size() && starts_[index] < span.end; ++index) {
      visit(index, Selection::share_within(job, (*this)[index]));
    }
  }

 private:
  /// So that a month is a whole number of periods.
  void cut_at_months(const std::vector<Instant>& months) {
    for (const Instant start : months) {
      const auto after = std::lower_bound(starts_.begin(), starts_.end(), start);
      if (after != starts_.begin() && after != starts_.end() && *after != start) starts_.insert(after, start);
    }
  }

  Span window_;
  std::vector<Instant> starts_;
};

}  // namespace spent::jobs
