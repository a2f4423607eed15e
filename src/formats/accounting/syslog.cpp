#include "formats/accounting/syslog.h"

#include <utility>

#include "base/scan.h"
#include "formats/accounting/record.h"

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

/// Takes RFC 5424's `[id key="value"]...`, in whose values a backslash escapes a quote.
bool take_structured_data(std::string_view& text) {
  if (take_prefix(text, "-")) return true;
  std::size_t at = 0;
  while (at < text.size() && text[at] == '[') {
    for (bool quoted = false; at < text.size() && (quoted || text[at] != ']'); ++at) {
      if (text[at] == '"') quoted = !quoted;
      if (quoted && text[at] == '\\') ++at;
    }
    if (at++ >= text.size()) return false;
  }
  text.remove_prefix(at);
  return at > 0;
}

/// Takes RFC 5424's process id, message id and structured data, if all three are there. hnormalise's template
/// has the same version, and one dash in their place.
bool take_header_fields(std::string_view& line, SyslogLine& parsed) {
  std::string_view rest = line;
  const std::string_view process = take_word(rest);
  const std::string_view message_id = take_word(rest);
  rest = trim_left(rest);
  const bool is_template = process == "-" && (message_id.ends_with(':') || contains(message_id, "["));
  if (parsed.tag.ends_with(':') || is_template || !take_structured_data(rest) ||
      (!rest.empty() && !is_blank(rest.front())))
    return false;
  if (process != "-") parsed.process = process;
  line = rest;
  return true;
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
  if (parsed.time.empty() && !(parsed.version && take_prefix(line, "- "))) return std::nullopt;
  parsed.tag = take_word(line);
  // A line sent to the local socket has no host. A tag ends in a colon, and so may an IPv6 address.
  const bool has_host = !parsed.tag.ends_with(':') ||
                        (parsed.tag.ends_with("::") &&
                         parsed.tag.find_first_not_of("0123456789abcdefABCDEF:") == std::string_view::npos);
  if (has_host) parsed.host = std::exchange(parsed.tag, take_word(line));
  if (parsed.tag.empty()) return std::nullopt;
  line = trim_left(line);
  if (!take_header_fields(line, parsed)) take_prefix(line, "- ");
  line = trim_left(line);
  take_prefix(line, kByteOrderMark);
  parsed.message = trim(line);
  return parsed;
}

}  // namespace spent::formats::accounting
