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
  if (!word.ends_with(':') || !contains(word, ".") || word.find_first_not_of("0123456789.:") != kNowhere)
    return std::nullopt;
  constexpr std::size_t kLongestTime = 24;
  return word.size() <= kLongestTime ? parse_number(word.substr(0, word.size() - 1)) : std::nullopt;
}

bool is_cpu(std::string_view word) {
  return take_prefix(word, "[") && take_integer<int>(word) && word == "]";
}

std::optional<std::int64_t> parse_thread(std::string_view word) {
  const auto first = take_integer<std::int64_t>(word);
  if (first && take_prefix(word, "/")) return parse_integer<std::int64_t>(word);
  return word.empty() ? first : std::nullopt;
}

/// Reads what precedes the time or the event, from the right, since a command can hold anything.
/// False if there is no thread.
bool parse_task(std::string_view text, RecordLine& record) {
  std::string_view before = text;
  if (is_cpu(take_last_word(before))) text = before;
  before = text;
  const auto thread = parse_thread(take_last_word(before));
  record.thread = static_cast<double>(thread.value_or(0));
  record.command = trim(thread ? before : text);
  return thread.has_value();
}

void parse_period_and_event(std::string_view text, RecordLine& record) {
  std::string_view after = text;
  std::string_view word = take_word(after);
  const auto period = parse_integer(word);
  if (period) word = take_word(after);
  // Without an event, a number may as well be a frame's address.
  if (word.ends_with(':') || word.empty()) {
    if (period) record.period = static_cast<double>(*period);
    record.event = word.substr(0, word.size() - 1);
    text = after;
  }
  record.rest = trim(text);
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

}  // namespace

std::optional<RecordLine> parse_record_line(std::string_view line) {
  constexpr int kMostLeadingWords = 12;  // A command has at most 15 bytes.
  std::optional<RecordLine> untimed;
  std::string_view rest = line;
  for (int words = 0; words < kMostLeadingWords && !rest.empty(); ++words) {
    const std::string_view before = line.substr(0, line.size() - rest.size());
    const std::string_view word = take_word(rest);
    if (!word.ends_with(':')) continue;
    RecordLine record{.seconds = parse_time(word)};
    const bool has_thread = parse_task(before, record);
    if (record.seconds && !trim(before).empty()) {
      parse_period_and_event(rest, record);
      return record;
    }
    if (!untimed && has_thread && !record.command.empty()) {
      parse_period_and_event(line.substr(before.size()), record);
      untimed = record;
    }
  }
  return untimed;
}

std::optional<FrameLine> parse_frame_line(std::string_view line) {
  FrameLine frame{.address = take_word(line)};
  if (!is_hexadecimal(frame.address)) return std::nullopt;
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

SourceLine parse_source_line(std::string_view line) {
  line = trim(line);
  for (const std::string_view remark : {" (inlined)", " (discriminator "})
    line = line.substr(0, line.rfind(remark));
  const std::size_t colon = line.rfind(':');
  if (colon == kNowhere || line.starts_with("??")) return {};
  const auto number = parse_integer<unsigned>(line.substr(colon + 1));
  return number ? SourceLine{line.substr(0, colon), *number} : SourceLine();
}

}  // namespace spent::formats::perf_script
