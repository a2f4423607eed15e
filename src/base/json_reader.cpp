#include "base/json_reader.h"

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "base/diagnostics.h"
#include "base/json_stream.h"
#include "base/limits.h"
#include "base/scan.h"

// RapidJSON's hooks for whole runs of bytes, which it fills only for its own streams.

template <>
[[gnu::always_inline]] inline void rapidjson::SkipWhitespace(spent::JsonStream& stream) {
  stream.skip_space();
}

template <>
template <>
[[gnu::always_inline]] inline void rapidjson::Reader::ScanCopyUnescapedString(spent::JsonStream& from,
                                                                              StackStream<char>& to) {
  from.take_plain([&](std::string_view text) {
    text.copy(static_cast<char*>(to.Push(static_cast<SizeType>(text.size()))), text.size());
  });
}

namespace spent {
namespace {

/// RapidJSON's handler concept over a JsonVisitor. Returning false stops the parse.
class JsonEvents {
 public:
  JsonEvents(JsonBlocks& blocks, JsonVisitor& visitor, std::size_t deepest)
      : blocks_(blocks), visitor_(visitor), deepest_(deepest) {}

  static bool Null() { return true; }
  bool Bool(bool flag) { return scalar(&JsonVisitor::flag, flag); }
  bool Int(int number) { return Double(number); }
  bool Uint(unsigned number) { return Double(number); }
  bool Int64(std::int64_t number) { return Double(static_cast<double>(number)); }
  bool Uint64(std::uint64_t number) { return Double(static_cast<double>(number)); }
  // A number at the very end of the input may have lost digits.
  bool Double(double number) { return blocks_.ended() || scalar(&JsonVisitor::number, number); }
  bool RawNumber(const char* text, unsigned size, bool copy) { return String(text, size, copy); }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return scalar(&JsonVisitor::text, std::string_view(text, size));
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    path_.set_key({text, size});
    return true;
  }
  bool StartObject() { return open(&JsonVisitor::begin_object); }
  bool StartArray() { return open(&JsonVisitor::begin_array); }
  bool EndObject(unsigned /*size*/) { return close(&JsonVisitor::end_object); }
  bool EndArray(unsigned /*size*/) { return close(&JsonVisitor::end_array); }

 private:
  using Bracket = void (JsonVisitor::*)(const JsonPath&);

  template <class Content>
  bool scalar(void (JsonVisitor::*receive)(const JsonPath&, Content), Content content) {
    blocks_.mark_progress();
    (visitor_.*receive)(path_, content);
    return true;
  }
  bool open(Bracket receive) {
    (visitor_.*receive)(path_);
    path_.push();
    return path_.depth() <= deepest_;
  }
  bool close(Bracket receive) {
    path_.pop();
    (visitor_.*receive)(path_);
    return true;
  }

  JsonBlocks& blocks_;
  JsonVisitor& visitor_;
  std::size_t deepest_;
  JsonPath path_;
};

constexpr unsigned kOneValue = rapidjson::kParseStopWhenDoneFlag;
constexpr unsigned kStandard = rapidjson::kParseIterativeFlag;
constexpr unsigned kShallow = rapidjson::kParseNoFlags;
constexpr unsigned kTrace = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag |
                            rapidjson::kParseTrailingCommasFlag;

[[gnu::always_inline]] inline bool pass_plain_string(JsonStream& stream, JsonEvents& events, bool is_key) {
  std::string_view text;
  if (!stream.take_plain_string(text)) return false;
  const auto size = static_cast<unsigned>(text.size());
  return is_key ? events.Key(text.data(), size, true) : events.String(text.data(), size, true);
}

}  // namespace
}  // namespace spent

// RapidJSON copies every token. These pass a plain one on where it lies, and leave the others to RapidJSON's
// own functions, which they reach by leaving out a flag that means nothing to a token.

template <>
template <>
[[gnu::always_inline]] inline void rapidjson::Reader::ParseString<spent::kStandard | spent::kOneValue>(
    spent::JsonStream& stream, spent::JsonEvents& events, bool is_key) {
  if (!pass_plain_string(stream, events, is_key)) ParseString<spent::kStandard>(stream, events, is_key);
}

template <>
template <>
[[gnu::always_inline]] inline void rapidjson::Reader::ParseString<spent::kShallow | spent::kOneValue>(
    spent::JsonStream& stream, spent::JsonEvents& events, bool is_key) {
  if (!pass_plain_string(stream, events, is_key)) ParseString<spent::kShallow>(stream, events, is_key);
}

template <>
template <>
[[gnu::always_inline]] inline void rapidjson::Reader::ParseString<spent::kTrace | spent::kOneValue>(
    spent::JsonStream& stream, spent::JsonEvents& events, bool is_key) {
  if (!pass_plain_string(stream, events, is_key)) ParseString<spent::kTrace>(stream, events, is_key);
}

template <>
template <>
[[gnu::always_inline]] inline void rapidjson::Reader::ParseNumber<spent::kTrace | spent::kOneValue>(
    spent::JsonStream& stream, spent::JsonEvents& events) {
  std::string_view text;
  if (!stream.take_plain_number(text)) return ParseNumber<spent::kTrace>(stream, events);
  events.RawNumber(text.data(), static_cast<unsigned>(text.size()), true);
}

namespace spent {
namespace {

constexpr std::size_t kShallowDepth = 200;

/// Only the parser that does not recurse is safe for any depth.
rapidjson::ParseResult parse_value(rapidjson::Reader& reader, JsonStream& stream, JsonEvents& events,
                                   JsonDialect dialect) {
  if (dialect == JsonDialect::trace) return reader.Parse<kOneValue | kTrace>(stream, events);
  if (dialect == JsonDialect::shallow) return reader.Parse<kOneValue | kShallow>(stream, events);
  return reader.Parse<kOneValue | kStandard>(stream, events);
}

/// Moves to the next line that opens an object, or to one right after the last value.
bool find_next_object(JsonStream& stream, JsonBlocks& blocks) {
  for (bool line_start = true; !blocks.ended(); stream.Take()) {
    const char c = stream.Peek();
    if (c == '{' && line_start) return true;
    line_start = c == '\n' || (line_start && is_space(c));
    blocks.mark_progress();
  }
  return false;
}

std::string explain(rapidjson::ParseErrorCode code, std::size_t deepest) {
  if (code == rapidjson::kParseErrorTermination) {
    return fmt::format("nested beyond the limit of {} levels", deepest);
  }
  std::string text = rapidjson::GetParseError_En(code);
  text.front() = static_cast<char>(text.front() | 0x20);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// RapidJSON's handler concept, building a Value.
class ValueBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueBuilder> {
 public:
  bool Null() { return add({}); }
  bool Bool(bool flag) { return add(flag); }
  bool Int(int number) { return add(number); }
  bool Uint(unsigned number) { return add(number); }
  bool Int64(std::int64_t number) { return add(number); }
  bool Uint64(std::uint64_t number) { return add(number); }
  bool Double(double number) { return add(number); }
  bool String(const char* text, unsigned size, bool /*copy*/) { return add(std::string_view(text, size)); }
  bool StartObject() { return ++depth_ <= kMaxDepth; }
  bool StartArray() { return StartObject(); }
  bool EndObject(unsigned size) {
    Value::Array parts = take(2 * std::size_t{size});
    Value::Object object;
    for (std::size_t at = 0; at < parts.size(); at += 2) {
      object.emplace_back(*parts[at].text(), std::move(parts[at + 1]));
    }
    return add(std::move(object));
  }
  bool EndArray(unsigned size) { return add(take(size)); }

  Value result() { return std::move(open_.back()); }

 private:
  static constexpr int kMaxDepth = 200;

  bool add(Value value) {
    open_.push_back(std::move(value));
    return true;
  }
  Value::Array take(std::size_t count) {
    --depth_;
    const auto first = open_.end() - static_cast<std::ptrdiff_t>(count);
    Value::Array taken(std::make_move_iterator(first), std::make_move_iterator(open_.end()));
    open_.erase(first, open_.end());
    return taken;
  }

  Value::Array open_;
  int depth_ = 0;
};

}  // namespace

JsonEnd read_json(Input& input, JsonVisitor& visitor, JsonDialect dialect) {
  JsonBlocks blocks(input);
  JsonStream stream(blocks, dialect == JsonDialect::trace);
  // A frame of a nested tree takes an object and an array.
  const std::size_t deepest = dialect == JsonDialect::standard ? 2 * limits::kDepth : kShallowDepth;
  JsonEvents events(blocks, visitor, deepest);
  rapidjson::Reader reader;
  do {
    const rapidjson::ParseResult result = parse_value(reader, stream, events, dialect);
    if (!result.IsError()) continue;
    if (blocks.ended()) {
      return {JsonEnd::Status::truncated, stream.line(),
              fmt::format("the JSON stops at byte {}", stream.Tell())};
    }
    return {JsonEnd::Status::invalid, stream.line(),
            fmt::format("{} at byte {}", explain(result.Code(), deepest), result.Offset())};
  } while (find_next_object(stream, blocks));
  return {};
}

std::optional<std::size_t> find_json_key(std::string_view head, std::string_view key) {
  if (!trim_left(head).starts_with('{')) return std::nullopt;
  const std::string quoted = '"' + std::string(key) + '"';
  for (std::size_t at = head.find(quoted); at != std::string_view::npos; at = head.find(quoted, at + 1)) {
    if (trim_left(head.substr(at + quoted.size())).starts_with(':')) return at;
  }
  return std::nullopt;
}

Value parse_json(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  ValueBuilder builder;
  const bool failed = rapidjson::Reader().Parse<rapidjson::kParseIterativeFlag>(stream, builder).IsError();
  return failed ? Value() : builder.result();
}

}  // namespace spent
