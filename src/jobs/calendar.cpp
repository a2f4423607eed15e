#include "jobs/calendar.h"

#include <absl/time/time.h>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::jobs {
namespace {

bool take_part(std::string_view& text, int& part) {
  const auto value = take_integer<std::uint16_t>(text);
  part = value.value_or(0);
  return value.has_value();
}

absl::CivilSecond start_of_period(absl::CivilSecond time, Period period, int periods_later) {
  switch (period) {
    case Period::hour:
      return absl::CivilHour(time) + periods_later;
    case Period::day:
      return absl::CivilDay(time) + periods_later;
    case Period::week:
      return absl::PrevWeekday(absl::CivilDay(time) + 1, absl::Weekday::monday) + 7 * periods_later;
    case Period::month:
      return absl::CivilMonth(time) + periods_later;
    case Period::quarter:
      return absl::CivilMonth(time) - (time.month() - 1) % 3 + 3 * periods_later;
    case Period::year:
      return absl::CivilYear(time) + periods_later;
  }
  return time;
}

}  // namespace

bool take_clock(std::string_view& text, CivilTime& time) {
  return take_part(text, time.hour) && take_prefix(text, ":") && take_part(text, time.minute) &&
         (!take_prefix(text, ":") || take_part(text, time.second));
}

std::optional<CivilTime> parse_iso_time(std::string_view text) {
  CivilTime time;
  if (text.find('-') != 4 || !take_part(text, time.year) || !take_prefix(text, "-") ||
      !take_part(text, time.month)) {
    return std::nullopt;
  }
  if (take_prefix(text, "-")) {
    if (!take_part(text, time.day)) return std::nullopt;
    if ((take_prefix(text, "T") || take_prefix(text, " ")) && !take_clock(text, time)) return std::nullopt;
  }
  return text.empty() ? std::optional(time) : std::nullopt;
}

struct Calendar::Zone {
  absl::TimeZone rules;
};

Calendar::Calendar(const std::string& zone) {
  absl::TimeZone rules;
  if (zone.empty()) {
    rules = absl::LocalTimeZone();
  } else if (!absl::LoadTimeZone(zone, &rules)) {
    throw UsageError("unknown time zone " + excerpt(zone) + "; give a name such as UTC or Europe/Brussels");
  }
  zone_ = std::make_shared<const Zone>(Zone{rules});
}

std::optional<Instant> Calendar::instant(const CivilTime& time) const {
  const absl::CivilSecond civil(time.year, time.month, time.day, time.hour, time.minute, time.second);
  // Abseil carries a field that is out of range into the next.
  if (civil.month() != time.month || civil.day() != time.day || civil.hour() != time.hour ||
      civil.minute() != time.minute) {
    return std::nullopt;
  }
  return absl::ToUnixSeconds(absl::FromCivil(civil, zone_->rules));
}

Instant Calendar::repeat_of(Instant instant) const {
  return absl::ToUnixSeconds(
      zone_->rules.At(absl::ToCivilSecond(absl::FromUnixSeconds(instant), zone_->rules)).post);
}

Instant Calendar::as_shown(Instant instant) const {
  return absl::ToCivilSecond(absl::FromUnixSeconds(instant), zone_->rules) - absl::CivilSecond();
}

Instant Calendar::from_shown(Instant shown) const {
  return absl::ToUnixSeconds(absl::FromCivil(absl::CivilSecond() + shown, zone_->rules));
}

bool Calendar::is_last_day_of_month(Instant instant) const {
  return (absl::ToCivilDay(absl::FromUnixSeconds(instant), zone_->rules) + 1).day() == 1;
}

std::string Calendar::format(Instant instant, std::string_view pattern) const {
  return absl::FormatTime(std::string(pattern), absl::FromUnixSeconds(instant), zone_->rules);
}

Instant Calendar::start_of(Instant instant, Period period, int periods_later) const {
  const absl::CivilSecond time = absl::ToCivilSecond(absl::FromUnixSeconds(instant), zone_->rules);
  return absl::ToUnixSeconds(absl::FromCivil(start_of_period(time, period, periods_later), zone_->rules));
}

std::optional<Instant> Calendar::read(std::string_view text, Instant now) const {
  if (const auto time = parse_iso_time(text)) return instant(*time);
  if (text == "now") return now;
  if (text == "today" || text == "yesterday") return start_of(now, Period::day, text == "today" ? 0 : -1);
  if (const bool is_last = take_prefix(text, "last-"); is_last || take_prefix(text, "this-")) {
    for (const auto& [name, period] :
         {std::pair("week", Period::week), std::pair("month", Period::month),
          std::pair("quarter", Period::quarter), std::pair("year", Period::year)}) {
      if (text == name) return start_of(now, period, is_last ? -1 : 0);
    }
    return std::nullopt;
  }
  take_prefix(text, "now-");
  const auto count = take_integer<std::uint32_t>(text);
  // A bare m could be minutes or months.
  if (!count || text.empty() || text == "m") return std::nullopt;
  constexpr std::pair<std::string_view, Instant> kUnits[] = {
      {"seconds", 1}, {"minutes", 60}, {"hours", 3600}, {"days", 86400}, {"weeks", 7 * 86400}};
  for (const auto& [name, seconds] : kUnits) {
    if (name.starts_with(text)) return std::max<Instant>(now - *count * seconds, 0);
  }
  return std::nullopt;
}

std::vector<Instant> Calendar::boundaries(Span span, Period period) const {
  std::vector<Instant> starts;
  for (int later = 0; starts.size() < 2 || starts.back() < span.end; ++later) {
    const Instant start = start_of(span.start, period, later);
    // The hour that clocks skip in spring has no length.
    if (starts.empty() || start > starts.back()) starts.push_back(start);
  }
  return starts;
}

}  // namespace spent::jobs
