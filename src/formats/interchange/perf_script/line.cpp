#include "formats/interchange/perf_script/line.h"

#include <algorithm>

#include "base/scan.h"

namespace spent::formats::perf_script {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_hexadecimal(std::string_view word) {
  return !word.empty() &&
         std::all_of(word.begin(), word.end(), [](char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); });
}

std::optional<double> parse_time(std::string_view word) {
  constexpr std::size_t kLongestTime = 24;
  if (word.size() > kLongestTime || !word.ends_with(':') || !is_digit(word.front()) || !contains(word, "."))
    return std::nullopt;
  return parse_number(word.substr(0, word.size() - 1));
}

bool is_cpu(std::string_view word) {
  return take_prefix(word, "[") && take_integer<int>(word) && word == "]";
}

bool is_mode(std::string_view word) { return !word.empty() && word.find_first_not_of("KUHGg") == kNowhere; }

// Where columns have no mark of their own, they are known by the widths that perf pads them to, the blank
// before them included.
constexpr std::size_t kPeriodWidth = 11;
constexpr std::size_t kAddressWidth = 17;

/// Removes the first word, and tells whether it is an address in a column of its own.
bool take_padded_address(std::string_view& text) {
  const std::size_t size = text.size();
  const std::string_view word = take_word(text);
  return size - text.size() >= kAddressWidth && is_hexadecimal(word);
}

/// Where the blanks before the first such address start.
std::size_t find_padded_address(std::string_view line) {
  for (std::string_view rest = line; !rest.empty();) {
    const std::size_t at = line.size() - rest.size();
    if (take_padded_address(rest)) return at;
  }
  return kNowhere;
}

/// The frame in what follows a record's event: after any text of a tracepoint or address of data, and before
/// any registers, instruction or target of a branch.
std::string_view find_frame(std::string_view text) {
  if (trim(text).empty()) return {};
  for (const std::string_view detail : {" => ", " ilen: ", " insn: ", " ABI:"})
    text = text.substr(0, text.find(detail));
  std::string_view frame;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view from_here = rest;
    if (take_padded_address(rest)) frame = from_here;
  }
  if (!frame.empty()) return trim(frame);
  // A tracepoint's text may start like an address, but does not end in an object.
  return trim(text).ends_with(')') ? trim(text) : std::string_view();
}

/// Removes the last word if it passes the test.
template <class Test>
bool drop_last_word(std::string_view& text, Test test) {
  std::string_view before = text;
  if (!test(take_last_word(before))) return false;
  text = before;
  return true;
}

bool parse_thread(std::string_view word, RecordLine& record) {
  const auto first = take_integer<std::int64_t>(word);
  if (!first) return false;
  record.thread = word.empty()             ? first
                  : take_prefix(word, "/") ? parse_integer<std::int64_t>(word)
                                           : std::nullopt;
  if (record.thread && !word.empty()) record.process = first;
  return record.thread.has_value();
}

/// Reads what precedes the time, from the right, since a command can hold anything.
void parse_task(std::string_view text, RecordLine& record) {
  std::string_view before = text;
  const auto has = [](char mark) {
    return [mark](std::string_view word) {
      return std::ranges::count(word, mark) == 2 && is_digit(word.front());
    };
  };
  if (drop_last_word(before, has(':')) && drop_last_word(before, has('-'))) text = before;  // Time of day.
  before = text;
  if (drop_last_word(before, is_mode) && !trim(before).empty()) {
    const char last = trim(before).back();
    if (is_digit(last) || last == ']') text = before;
  }
  drop_last_word(text, is_cpu);
  drop_last_word(text, [&](std::string_view word) { return parse_thread(word, record); });
  record.command = trim(text);
}

/// The same where there is no time, so that a period may follow the thread.
void parse_task_and_period(std::string_view text, RecordLine& record) {
  constexpr std::uint64_t kMostThreads = 1 << 22;
  std::string_view before = text;
  const auto number = parse_integer(take_last_word(before));
  const bool first = trim(before).empty();
  const std::size_t width = trim_right(text).size() - trim_right(before).size() + (first ? 1 : 0);
  if (number && (width >= kPeriodWidth || *number > kMostThreads)) {
    record.period = static_cast<double>(*number);
    text = before;
  }
  parse_task(text, record);
}

/// Reads what follows the time.
void parse_period_and_event(std::string_view text, RecordLine& record) {
  std::string_view after = text;
  const auto number = parse_integer(take_word(after));
  if (number && text.size() - after.size() < kAddressWidth) {
    // Unpadded and without an event, a number may as well be a frame's address.
    std::string_view rest = after;
    const std::string_view next = take_word(rest);
    if (next.empty() || next.ends_with(':') || find_padded_address(after) == 0) {
      record.period = static_cast<double>(*number);
      text = after;
    }
  }
  after = text;
  if (const std::string_view word = take_word(after); word.ends_with(':')) {
    record.event = word.substr(0, word.size() - 1);
    text = after;
  }
  record.frame = find_frame(text);
}

/// A line that has a time or an event.
std::optional<RecordLine> parse_marked_line(std::string_view line, bool needs_task) {
  constexpr int kMostLeadingWords = 14;  // A command has at most 15 bytes.
  std::optional<RecordLine> untimed;
  std::string_view rest = line;
  for (int words = 0; words < kMostLeadingWords && !rest.empty(); ++words) {
    const std::string_view before = line.substr(0, line.size() - rest.size());
    const std::string_view word = take_word(rest);
    if (!word.ends_with(':')) continue;
    RecordLine record{.seconds = parse_time(word)};
    if (record.seconds && !(needs_task && trim(before).empty())) {
      parse_task(before, record);
      parse_period_and_event(rest, record);
      return record;
    }
    if (untimed || record.seconds) continue;
    parse_task_and_period(before, record);
    if (needs_task && (!record.thread || record.command.empty())) continue;
    record.event = word.substr(0, word.size() - 1);
    record.frame = find_frame(rest);
    untimed = record;
  }
  return untimed;
}

/// Where the parenthesised group that ends the text starts, if a blank or nothing precedes it.
std::size_t find_object(std::string_view text) {
  if (!text.ends_with(')')) return kNowhere;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += (text[at] == ')') - (text[at] == '(');
    if (depth == 0) return at == 0 || is_blank(text[at - 1]) ? at : kNowhere;
  }
  return kNowhere;
}

/// "libc.so[1a2b]" does, and a processor's "[001]" does not.
bool names_an_offset(std::string_view text) {
  const std::size_t bracket = text.find('[');
  return bracket != kNowhere && bracket > 0 && !is_blank(text[bracket - 1]);
}

bool is_source_line(std::string_view line) {
  if (!line.starts_with("  ")) return false;
  return !is_blank(line[2]) || parse_source_line(line).line != 0 || contains(line, "??:") ||
         line.ends_with(']');
}

}  // namespace

std::optional<RecordLine> parse_record_line(std::string_view line, Layout layout) {
  if (line.starts_with('\t') || layout == Layout::only_stacks) return std::nullopt;
  if (layout == Layout::usual) return parse_marked_line(line, true);
  if (is_stack_line(line)) return std::nullopt;

  const std::size_t address = layout == Layout::flat ? find_padded_address(line) : line.size();
  if (address == kNowhere) return std::nullopt;
  const std::string_view columns = line.substr(0, address);
  std::optional<RecordLine> record = parse_marked_line(columns, false);
  if (!record) {
    constexpr std::size_t kLongestCommand = 15;
    const bool is_source = columns.starts_with("  ") && (contains(columns, ":") || names_an_offset(columns));
    parse_task_and_period(columns, record.emplace());
    if (record->command.size() > kLongestCommand || (layout != Layout::flat && is_source))
      return std::nullopt;
  }
  record->frame = find_frame(line.substr(address));
  return record;
}

std::optional<FrameLine> parse_frame_line(std::string_view line) {
  const std::string_view address = take_word(line);
  if (!is_hexadecimal(address)) return std::nullopt;
  FrameLine frame{.address = parse_integer(address, 16).value_or(0)};
  line = trim(line);
  if (const std::size_t at = find_object(line); at != kNowhere) {
    const std::string_view object = line.substr(at + 1, line.size() - at - 2);
    frame.inlined = object == "inlined";
    if (!frame.inlined) frame.object = object;
    line = trim_right(line.substr(0, at));
  }
  const std::size_t offset = line.rfind("+0x");
  frame.symbol =
      offset != kNowhere && is_hexadecimal(line.substr(offset + 3)) ? line.substr(0, offset) : line;
  return frame;
}

bool is_stack_line(std::string_view line) {
  constexpr std::size_t kTabWidth = 8;
  std::string_view rest = line;
  if (!take_padded_address(rest)) return false;
  const std::size_t width = line.size() - rest.size();
  if (line.starts_with('\t')) return width == kAddressWidth;
  // Any indented text may start with a small number, or with a name such as a0.
  const std::string_view address = trim(line.substr(0, width));
  return width > kAddressWidth && width < kAddressWidth + kTabWidth && address.size() >= 3 &&
         std::ranges::any_of(address, is_digit) && !trim(rest).empty();
}

SourceLine parse_source_line(std::string_view line) {
  line = trim(line);
  for (const std::string_view remark : {" (inlined)", " (discriminator "})
    line = line.substr(0, line.rfind(remark));
  const std::size_t colon = line.rfind(':');
  if (colon == kNowhere || line.starts_with("??")) return {};
  const auto number = parse_integer<unsigned>(line.substr(colon + 1));
  return number ? SourceLine{line.substr(0, colon), *number} : SourceLine();
}

LineKind kind_of_line(std::string_view line, Layout layout, RecordLine& record) {
  if (trim(line).empty()) return LineKind::blank;
  if (line.starts_with("# ") || trim_right(line) == "#") return LineKind::comment;
  if (line.starts_with('\t')) {
    const bool ends_in_event = trim_right(line).ends_with(':');
    if (ends_in_event && parse_marked_line(line, true)) return LineKind::spliced;
  } else if (contains(line, "PERF_RECORD_")) {
    return LineKind::side_band;
  }
  for (const std::string_view start : {" ilen: ", " insn: ", " ABI:", "|", "\t\t["}) {
    if (line.starts_with(start)) return LineKind::detail;
  }
  if (const auto parsed = parse_record_line(line, layout)) {
    record = *parsed;
    return LineKind::record;
  }
  if (parse_frame_line(line)) return LineKind::frame;
  if (line.starts_with('#')) return LineKind::comment;
  return is_source_line(line) ? LineKind::source : LineKind::unknown;
}

}  // namespace spent::formats::perf_script
