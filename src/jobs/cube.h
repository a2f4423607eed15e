#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "jobs/periods.h"
#include "jobs/usage.h"

namespace spent::jobs {

/// Where each band of waits ends, in seconds. One more band has no end.
constexpr std::array<double, 6> kWaitBandEnds = {60, 600, 3600, 4 * 3600, 12 * 3600, 24 * 3600};
constexpr std::size_t kWaitBands = kWaitBandEnds.size() + 1;
/// Nothing if the wait is unknown.
std::optional<std::uint8_t> wait_band(const Job& job);

/// The shortest period, from an hour to a month, at which the whole selection still fits in a chart.
Period finest_period(const Selection& selection);

/// Usage summed beforehand by everything that the dashboard filters by, in a bounded number of cells.
/// To fit, it first takes longer periods, then stops dividing by wait, and last pools small users.
class Cube {
 public:
  /// Stands for all the users, accounts or queues that were pooled.
  static constexpr Name kPooled{UINT32_MAX};

  struct Key {
    Name user{};
    Name account{};
    Name queue{};
    Outcome outcome{};
    std::int8_t band = -1;     ///< -1 if unknown, or if the cube is not by wait.
    std::int16_t period = -1;  ///< -1 for jobs without a start.

    auto operator<=>(const Key&) const = default;
  };
  struct Cell {
    Key key;
    Usage usage;  ///< Its `jobs` counts all that ran in the period.
    std::uint32_t started = 0;
    std::array<std::uint32_t, kWaitBands> waits{};  ///< Of the jobs that started.
  };

  Cube(const Selection& selection, std::size_t most_cells);

  /// In order of their keys.
  const std::vector<Cell>& cells() const { return cells_; }
  Period period() const { return period_; }
  const Periods& periods() const { return *periods_; }
  bool by_wait() const { return by_wait_; }
  /// Without its period.
  Key key_of(const Job& job) const;

 private:
  bool try_periods(Period coarsest, bool by_wait);
  bool try_fill();
  void keep_largest(std::size_t count);

  const Selection& selection_;
  std::size_t most_cells_;
  Period period_ = Period::hour;
  std::optional<Periods> periods_;
  bool by_wait_ = true;
  std::vector<bool> kept_;  ///< By name; empty when nothing is pooled.
  std::vector<Cell> cells_;
};

}  // namespace spent::jobs
