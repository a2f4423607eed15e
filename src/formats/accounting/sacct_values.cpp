#include "formats/accounting/sacct_values.h"

#include "base/scan.h"
#include "formats/accounting/quantities.h"

namespace spent::formats::accounting {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

std::optional<jobs::CivilTime> parse_spreadsheet_time(std::string_view text) {
  const bool day_first = text.find('.') <= 2;
  const std::string_view separator = day_first ? "." : "/";
  int parts[3] = {};
  for (int& part : parts) {
    const auto value = take_integer<std::uint16_t>(text);
    if (!value || !take_prefix(text, &part == &parts[2] ? " " : separator)) return std::nullopt;
    part = *value;
  }
  jobs::CivilTime time{parts[day_first ? 2 : 0], parts[1], parts[day_first ? 0 : 2]};
  if (time.year < 1970 || !jobs::take_clock(text, time) || !text.empty()) return std::nullopt;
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

std::optional<std::uint64_t> parse_slurm_amount(std::string_view text, std::uint64_t bare_unit) {
  const auto amount = take_scaled(text, bare_unit);
  return text.empty() ? amount : std::nullopt;
}

std::string_view tres_value(std::string_view list, std::string_view key) {
  while (!list.empty()) {
    std::string_view item = take_until(list, ',');
    if (take_prefix(item, key) && take_prefix(item, "=")) return item;
  }
  return {};
}

std::uint64_t tres_gpus(std::string_view list) {
  if (const auto plain = parse_slurm_amount(tres_value(list, "gres/gpu"))) return *plain;
  std::uint64_t typed = 0;
  while (!list.empty()) {
    std::string_view item = take_until(list, ',');
    if (take_until(item, '=').starts_with("gres/gpu:"))
      typed += parse_integer<std::uint32_t>(item).value_or(0);
  }
  return typed;
}

std::optional<std::uint64_t> parse_req_mem(std::string_view text, std::optional<std::uint64_t> cores,
                                           std::optional<std::uint64_t> nodes) {
  // Some versions print the bit by which Slurm marks an amount for each core.
  constexpr std::uint64_t kPerCoreFlag = kMebibyte << 31;
  const auto amount = take_scaled(text, kMebibyte);
  if (amount.value_or(0) == 0) return std::nullopt;
  if (*amount > kPerCoreFlag) return cores ? times(*amount - kPerCoreFlag, *cores) : std::nullopt;
  if (text.empty()) return amount;
  const auto count = text == "c" ? cores : text == "n" ? nodes : std::nullopt;
  return count ? times(*amount, *count) : std::nullopt;
}

std::optional<SlurmState> parse_state(std::string_view text) {
  using jobs::Outcome;
  static constexpr std::pair<std::string_view, SlurmState> kStates[] = {
      {"COMPLETED", {true, Outcome::completed}},
      {"FAILED", {true, Outcome::failed}},
      {"CANCELLED", {true, Outcome::cancelled}},
      {"TIMEOUT", {true, Outcome::timeout}},
      {"OUT_OF_MEMORY", {true, Outcome::out_of_memory}},
      {"NODE_FAIL", {true, Outcome::node_failure}},
      {"BOOT_FAIL", {true, Outcome::node_failure}},
      {"DEADLINE", {true, Outcome::timeout}},
      {"REVOKED", {true, Outcome::cancelled}},
      {"PREEMPTED", {true, Outcome::requeued}},
      {"REQUEUED", {true, Outcome::requeued}},
      {"RESIZING", {true, Outcome::requeued}},
      {"PENDING", {false}},
      {"RUNNING", {false}},
      {"SUSPENDED", {false}},
      {"COMPLETING", {false}},
      {"CONFIGURING", {false}}};
  std::string_view word = take_word(text);
  const bool cut = word.size() > 1 && word.ends_with('+');
  if (cut) word.remove_suffix(1);
  for (const auto& [name, state] : kStates) {
    if (cut ? name.starts_with(word) : name == word) return state;
  }
  return std::nullopt;
}

std::optional<jobs::Instant> parse_instant(std::string_view text, const jobs::Calendar& calendar) {
  // A smaller number is a spreadsheet's count of days.
  constexpr std::uint32_t kEarliestUnixTime = 100'000;
  if (const auto seconds = parse_integer<std::uint32_t>(text)) {
    return *seconds >= kEarliestUnixTime ? std::optional<jobs::Instant>(*seconds) : std::nullopt;
  }
  const auto offset = take_offset(text);
  auto time = jobs::parse_iso_time(text);
  if (!time) time = parse_spreadsheet_time(text);
  if (!time) return std::nullopt;
  if (!offset) return calendar.instant(*time);
  static const jobs::Calendar utc("UTC");
  const auto instant = utc.instant(*time);
  return instant ? std::optional(*instant - *offset) : std::nullopt;
}

bool is_ambiguous_date(std::string_view text) { return text.find('/') <= 2 && is_digit(text.front()); }

}  // namespace spent::formats::accounting
