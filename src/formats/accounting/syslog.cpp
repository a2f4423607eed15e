#include "formats/accounting/syslog.h"

#include "base/scan.h"

namespace spent::formats::accounting {
namespace {

/// In `shape`, 0 stands for a digit and ? for any byte.
bool starts_like(std::string_view text, std::string_view shape) {
  if (text.size() < shape.size()) return false;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == '0' ? !is_digit(text[i]) : shape[i] != '?' && shape[i] != text[i]) return false;
  }
  return true;
}

std::string_view take_syslog_time(std::string_view& line) {
  constexpr std::string_view kTraditional = "??? ?0 00:00:00";
  if (starts_like(line, "0000-00-00T00:00:00")) return take_word(line);
  if (!starts_like(line, kTraditional)) return {};
  const std::string_view time = line.substr(0, kTraditional.size());
  line.remove_prefix(time.size());
  return time;
}

}  // namespace

std::optional<SyslogLine> parse_syslog(std::string_view line) {
  SyslogLine parsed;
  if (take_prefix(line, "<")) {
    parsed.priority = take_integer<std::uint32_t>(line);
    if (!parsed.priority || !take_prefix(line, ">")) return std::nullopt;
    if (starts_like(line, "0 ") || starts_like(line, "00 "))
      parsed.version = take_integer<std::uint32_t>(line);
    line = trim_left(line);
  }
  parsed.time = take_syslog_time(line);
  if (parsed.time.empty()) return std::nullopt;
  parsed.host = take_word(line);
  parsed.tag = take_word(line);
  if (parsed.tag.empty()) return std::nullopt;
  line = trim_left(line);
  take_prefix(line, "- ");
  parsed.message = trim(line);
  return parsed;
}

}  // namespace spent::formats::accounting
