#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spent::formats::accounting {

/// `[<priority>[version ]]time [host ]tag [- ]message`, which covers hnormalise's template, RFC 3164 and the
/// files that syslog daemons write; or RFC 5424, which has three more fields after the tag.
/// The time is RFC 3339 or `Mar  1 10:00:00`.
struct SyslogLine {
  std::optional<std::uint32_t> priority;
  std::optional<std::uint32_t> version;
  std::string_view time;
  std::string_view host;
  std::string_view tag;
  std::string_view process;  ///< RFC 5424's id, which other forms have in the tag.
  std::string_view message;
};

/// Does not allocate: every view points into the line.
std::optional<SyslogLine> parse_syslog(std::string_view line);

}  // namespace spent::formats::accounting
