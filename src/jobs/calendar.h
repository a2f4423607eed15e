#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/job.h"

namespace spent::jobs {

struct CivilTime {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
};

/// `2026-03`, `2026-03-01`, or that with `THH:MM[:SS]`; a space may stand for the T. Ranges are not checked.
std::optional<CivilTime> parse_iso_time(std::string_view text);
/// Reads `H:MM[:SS]` into `time`, leaving what follows.
bool take_clock(std::string_view& text, CivilTime& time);

enum class Period : std::uint8_t { hour, day, week, month, quarter, year };

/// Dates and times in one time zone.
class Calendar {
 public:
  /// An IANA name such as "Europe/Brussels", or empty for the machine's zone. Throws UsageError.
  explicit Calendar(const std::string& zone = {});

  /// Nothing for a date that does not exist. Of an hour that occurs twice, the first.
  std::optional<Instant> instant(const CivilTime& time) const;
  /// When the clocks, having been put back, show the same time again; else `instant` itself.
  Instant repeat_of(Instant instant) const;
  /// The instant at which a clock in UTC shows what this zone's clocks show at `instant`.
  Instant as_shown(Instant instant) const;
  /// The reverse of as_shown.
  Instant from_shown(Instant shown) const;
  bool is_last_day_of_month(Instant instant) const;
  /// As strftime.
  std::string format(Instant instant, std::string_view pattern) const;
  /// RFC 3339, with the offset.
  std::string timestamp(Instant instant) const { return format(instant, "%Y-%m-%dT%H:%M:%S%Ez"); }

  /// The start of the period that holds the instant, or of one so many later.
  Instant start_of(Instant instant, Period period, int periods_later = 0) const;
  /// A date as parse_iso_time reads it; `now`, `today`, `yesterday`, `this-week`, `last-month` and the like;
  /// or a time before now, such as `7d`, `12h` or Slurm's `now-7days`.
  std::optional<Instant> read(std::string_view text, Instant now) const;

  /// The starts of the periods that cover `span`, and the end of the last. Weeks start on Monday.
  std::vector<Instant> boundaries(Span span, Period period) const;

 private:
  struct Zone;
  std::shared_ptr<const Zone> zone_;
};

}  // namespace spent::jobs
