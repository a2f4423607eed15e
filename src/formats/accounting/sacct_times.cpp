#include "formats/accounting/sacct_times.h"

#include <array>
#include <cmath>

#include "base/clock_text.h"
#include "base/scan.h"
#include "formats/accounting/quantities.h"

namespace spent::formats::accounting {
namespace {

std::optional<int> take_date_part(std::string_view& text) {
  constexpr std::array<std::string_view, 12> kMonths = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  for (std::size_t month = 0; month < kMonths.size(); ++month) {
    if (take_prefix(text, kMonths[month])) return static_cast<int>(month) + 1;
  }
  return take_integer<std::uint16_t>(text);
}

/// Three parts as written, and the blank after them.
std::optional<std::array<int, 3>> take_date(std::string_view& text) {
  std::array<int, 3> parts{};
  for (int& part : parts) {
    const auto value = take_date_part(text);
    if (!value || text.find_first_of(&part == &parts.back() ? " " : "/.- ") != 0) return std::nullopt;
    text.remove_prefix(1);
    part = *value;
  }
  return parts;
}

std::optional<jobs::CivilTime> parse_spreadsheet_time(std::string_view text, DateOrder order) {
  if (!needs_date_order(text)) order = is_digit(text.front()) ? DateOrder::day_first : DateOrder::month_first;
  const auto parts = take_date(text);
  if (!parts || order == DateOrder::unknown) return std::nullopt;
  const auto [first, second, third] = *parts;
  const int year = third < 100 ? 2000 + third : third;
  jobs::CivilTime time{year, second, first};
  if (order == DateOrder::month_first) time = {year, first, second};
  if (first >= 1970) time = {first, second, third};
  if (!jobs::take_clock(text, time)) return std::nullopt;
  if (text == " AM" || text == " PM") {
    time.hour = time.hour % 12 + (text == " PM" ? 12 : 0);
  } else if (!text.empty()) {
    return std::nullopt;
  }
  return time;
}

/// Removes a final `Z`, `+01:00` or `-0500`, and gives the seconds by which it is ahead of UTC.
std::optional<jobs::Instant> take_offset(std::string_view& text) {
  constexpr std::size_t kShortestTime = std::string_view("2026-03-01T10:00").size();
  const std::size_t sign = text.find_first_of("Z+-", kShortestTime);
  if (sign == std::string_view::npos) return std::nullopt;
  const std::string_view digits = text.substr(sign + 1);
  jobs::Instant seconds = 0;
  if (text[sign] != 'Z' || !digits.empty()) {
    if (digits.size() != 4 && digits.size() != 5) return std::nullopt;
    const auto hours = parse_integer<std::uint8_t>(digits.substr(0, 2));
    const auto minutes = parse_integer<std::uint8_t>(digits.substr(digits.size() - 2));
    if (!hours || !minutes) return std::nullopt;
    seconds = (text[sign] == '-' ? -60 : 60) * (*hours * 60 + *minutes);
  }
  text = text.substr(0, sign);
  return seconds;
}

}  // namespace

jobs::OptionalNumber<std::uint32_t> InstantReader::read(std::string_view text) {
  if (text.size() == std::string_view("2026-03-01T10:00:00").size() && text[10] == 'T') {
    Day& day = days_[static_cast<unsigned>(text[8] * 10 + text[9]) % days_.size()];
    if (!is_word({text.data(), day.date.size()}, {day.date.data(), day.date.size()})) day = day_of(text);
    const ClockParts clock = clock_at(text.data() + day.date.size());
    if (day.start && clock.is_clock && clock.hours < 24 && clock.minutes < 60 && clock.seconds < 60)
      return *day.start + clock.in_seconds();
  }
  if (text.size() == std::string_view("1772323200").size()) {
    if (const auto seconds = parse_integer(text); seconds >= 1'000'000'000U) return seconds;
  }
  return parse_instant(text, calendar_, order_);
}

[[gnu::noinline]] InstantReader::Day InstantReader::day_of(std::string_view time) const {
  constexpr std::uint32_t kDay = 86400;
  Day day;
  const std::string date(time.substr(0, time.copy(day.date.data(), day.date.size())));
  const auto first = parse_instant(date + "00:00:00", calendar_, order_);
  const auto last = parse_instant(date + "23:59:59", calendar_, order_);
  if (first && last == *first + kDay - 1 && *last < UINT32_MAX && calendar_.as_shown(*first) % kDay == 0)
    day.start = first;
  return day;
}

RowTimes settle_repeated_hour(RowTimes times, jobs::OptionalNumber<std::uint32_t> elapsed,
                              const jobs::Calendar& calendar) {
  const auto misfit = [&](const RowTimes& each) {
    int faults = each.submit && each.start && *each.submit > *each.start ? 2 : 0;
    if (!each.start || !each.end) return faults;
    // Time suspended makes a run last longer than its elapsed time, but nothing makes it shorter.
    const jobs::Instant extra = jobs::Instant{*each.end} - *each.start - elapsed.value_or(0);
    return faults + (extra < -1 ? 2 : elapsed && extra > 1 ? 1 : 0);
  };
  RowTimes best = times;
  constexpr std::array kMembers = {&RowTimes::end, &RowTimes::start, &RowTimes::submit};
  for (unsigned moved = 1; moved < 1U << kMembers.size() && misfit(best) > 0; ++moved) {
    RowTimes other = times;
    for (std::size_t at = 0; at < kMembers.size(); ++at) {
      auto& time = other.*kMembers[at];
      if ((moved >> at & 1U) != 0 && time) time = std::optional(calendar.repeat_of(*time));
    }
    if (misfit(other) < misfit(best)) best = other;
  }
  return best;
}

bool needs_date_order(std::string_view text) {
  const std::size_t mark = text.substr(0, 3).find_first_of("/-");
  return mark != std::string_view::npos && mark > 0 && mark + 1 < text.size() && is_digit(text[mark + 1]);
}

DateOrder date_order_in(std::string_view text) {
  // Every such date has a space after it, within a few bytes.
  constexpr std::size_t kLongestDate = std::string_view("03/01/2026").size();
  for (std::size_t start = 1; start < text.size(); ++start) {
    start = std::max(start + kLongestDate, std::min(text.find(' ', start), text.size())) - kLongestDate;
    if (!is_digit(text[start]) || !contains("|,;\t\"\n", text.substr(start - 1, 1))) continue;
    std::string_view date = text.substr(start, kLongestDate + 1);
    const auto parts = needs_date_order(date) ? take_date(date) : std::nullopt;
    if (parts && (*parts)[0] > 12) return DateOrder::day_first;
    if (parts && (*parts)[1] > 12) return DateOrder::month_first;
  }
  return DateOrder::unknown;
}

[[gnu::noinline]] std::optional<jobs::Instant> parse_instant(std::string_view text,
                                                             const jobs::Calendar& calendar,
                                                             DateOrder order) {
  constexpr double kDaysTo1970 = 25569;
  constexpr double kLastDay = 100'000;
  if (text.empty()) return std::nullopt;
  if (const auto number = contains(text, ":") ? std::nullopt : parse_local_number(text)) {
    if (*number >= kLastDay) return parse_integer<std::uint32_t>(text);
    if (*number < kDaysTo1970) return std::nullopt;
    return calendar.from_shown(std::llround((*number - kDaysTo1970) * 86400));
  }
  const auto offset = take_offset(text);
  auto time = jobs::parse_iso_time(text);
  if (!time) time = parse_spreadsheet_time(text, order);
  if (!time) return std::nullopt;
  if (!offset) return calendar.instant(*time);
  static const jobs::Calendar utc("UTC");
  const auto instant = utc.instant(*time);
  return instant ? std::optional(*instant - *offset) : std::nullopt;
}

}  // namespace spent::formats::accounting
