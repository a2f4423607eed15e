#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "jobs/calendar.h"

/// Instants, as sacct writes them and as a spreadsheet writes them back.
namespace spent::formats::accounting {

/// Of dates such as `03/01/2026`.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

/// Found from the first such date in `text` that has a number above 12.
DateOrder date_order_in(std::string_view text);
/// Whether the date can be read only with a DateOrder.
bool needs_date_order(std::string_view text);

/// Unix seconds; ISO 8601, with or without an offset; `2026/03/01`, `01.03.2026`, `1 Mar 2026` or
/// `03/01/2026`, then a time of day; or a spreadsheet's count of days.
std::optional<jobs::Instant> parse_instant(std::string_view text, const jobs::Calendar& calendar,
                                           DateOrder order);

/// parse_instant for many times, of which most fall on a few days.
class InstantReader {
 public:
  InstantReader(jobs::Calendar calendar, DateOrder order) : calendar_(std::move(calendar)), order_(order) {}

  jobs::OptionalNumber<std::uint32_t> read(std::string_view text);
  const jobs::Calendar& calendar() const { return calendar_; }

 private:
  struct Day {
    std::array<char, 11> date{};                ///< `2026-03-01T`.
    jobs::OptionalNumber<std::uint32_t> start;  ///< Unknown if the clocks changed on it.
  };

  Day day_of(std::string_view time) const;

  jobs::Calendar calendar_;
  DateOrder order_;
  std::array<Day, 32> days_;
};

struct RowTimes {
  jobs::OptionalNumber<std::uint32_t> submit;
  jobs::OptionalNumber<std::uint32_t> start;
  jobs::OptionalNumber<std::uint32_t> end;
};
/// For local times, each read as the first of an hour that came twice: moves to the second hour those that
/// the row's other times, and its elapsed time, show to be there.
RowTimes settle_repeated_hour(RowTimes times, jobs::OptionalNumber<std::uint32_t> elapsed,
                              const jobs::Calendar& calendar);

}  // namespace spent::formats::accounting
