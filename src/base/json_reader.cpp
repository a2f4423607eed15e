#include "base/json_reader.h"

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "base/diagnostics.h"
#include "base/inlined.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/scan.h"

namespace spent {
namespace {

/// An input, block by block, and how far it has been read.
class JsonBlocks {
 public:
  explicit JsonBlocks(Input& input) : input_(input), line_(input.first_line()) {}

  /// At the end it is empty, and stands before a NUL. Kept out of the parser's loops, which it would crowd.
  [[gnu::noinline]] std::string_view next() {
    line_ += count_newlines({block_.data(), size_});
    offset_ += size_;
    if (size_ > 0 && ++blocks_in_value_ > limits::kLineBytes / kBlock) refuse_long_line(input_, line_);
    size_ = input_.fill(block_.data(), kBlock);
    if (size_ == 0) block_[0] = '\0';
    return {block_.data(), size_};
  }

  bool ended() const { return size_ == 0; }
  std::size_t offset_of(const char* at) const {
    return offset_ + static_cast<std::size_t>(at - block_.data());
  }
  std::uint64_t line_of(const char* at) const { return line_ + count_newlines({block_.data(), at}); }
  /// A value was read, so the next may be as long as the limit.
  void mark_progress() { blocks_in_value_ = 0; }

 private:
  static constexpr std::size_t kBlock = 64 << 10;

  Input& input_;
  std::string block_ = std::string(kBlock, '\0');
  std::size_t size_ = 0;
  std::size_t offset_ = 0;
  std::size_t blocks_in_value_ = 0;
  std::uint64_t line_;
};

/// RapidJSON's input stream concept. At the end it gives NUL for ever.
class JsonStream {
 public:
  using Ch = char;

  explicit JsonStream(JsonBlocks& blocks) : blocks_(&blocks) { refill(); }

  char Peek() const { return *next_; }
  char Take() {
    const char c = *next_;
    if (++next_ >= end_) refill();
    return c;
  }
  std::size_t Tell() const { return blocks_->offset_of(next_); }
  // Needed to compile, and used only for parsing in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

  std::uint64_t line() const { return blocks_->line_of(next_); }

 private:
  void refill() {
    const std::string_view block = blocks_->next();
    next_ = block.data();
    end_ = next_ + block.size();
  }

  JsonBlocks* blocks_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace
}  // namespace spent

/// Lets RapidJSON work on a local copy of the stream, which stays in registers.
template <>
struct rapidjson::StreamTraits<spent::JsonStream> {
  static constexpr int copyOptimization = 1;  // NOLINT(readability-identifier-naming): RapidJSON's name.
};

namespace spent {
namespace {

/// RapidJSON's handler concept over a JsonVisitor. Returning false stops the parse.
class JsonEvents {
 public:
  JsonEvents(JsonBlocks& blocks, JsonVisitor& visitor) : blocks_(blocks), visitor_(visitor) {}

  static bool Null() { return true; }
  bool Bool(bool flag) { return scalar(&JsonVisitor::flag, flag); }
  bool Int(int number) { return Double(number); }
  bool Uint(unsigned number) { return Double(number); }
  bool Int64(std::int64_t number) { return Double(static_cast<double>(number)); }
  bool Uint64(std::uint64_t number) { return Double(static_cast<double>(number)); }
  // A number at the very end of the input may have lost digits.
  bool Double(double number) { return blocks_.ended() || scalar(&JsonVisitor::number, number); }
  static bool RawNumber(const char* /*text*/, unsigned /*size*/, bool /*copy*/) { return false; }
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
    return path_.depth() <= 2 * limits::kDepth;  // A frame of a nested tree takes an object and an array.
  }
  bool close(Bracket receive) {
    path_.pop();
    (visitor_.*receive)(path_);
    return true;
  }

  JsonBlocks& blocks_;
  JsonVisitor& visitor_;
  JsonPath path_;
};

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

std::string explain(rapidjson::ParseErrorCode code) {
  if (code == rapidjson::kParseErrorTermination) {
    return fmt::format("nested beyond the limit of {} levels", 2 * limits::kDepth);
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

JsonEnd read_json(Input& input, JsonVisitor& visitor) {
  JsonBlocks blocks(input);
  JsonStream stream(blocks);
  JsonEvents events(blocks, visitor);
  rapidjson::Reader reader;
  do {
    constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseStopWhenDoneFlag;
    const rapidjson::ParseResult result =
        with_calls_inlined([&] { return reader.Parse<kFlags>(stream, events); });
    if (!result.IsError()) continue;
    if (blocks.ended()) {
      return {JsonEnd::Status::truncated, stream.line(),
              fmt::format("the JSON stops at byte {}", stream.Tell())};
    }
    return {JsonEnd::Status::invalid, stream.line(),
            fmt::format("{} at byte {}", explain(result.Code()), result.Offset())};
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
