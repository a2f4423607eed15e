#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/byte_search.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/scan.h"

/// What json_reader.cpp gives RapidJSON to read from.
namespace spent {

/// An input, block by block, and how far it has been read.
class JsonBlocks {
 public:
  explicit JsonBlocks(Input& input) : input_(input), line_(input.first_line()) {}

  /// A NUL follows it, and at the end it is empty. Kept out of the parser's loops, which it would crowd.
  [[gnu::noinline]] std::string_view next() {
    line_ += count_newlines({block_.data(), size_});
    offset_ += size_;
    if (size_ > 0 && ++blocks_in_value_ > limits::kLineBytes / kBlock) refuse_long_line(input_, line_);
    size_ = input_.fill(block_.data(), kBlock);
    block_[size_] = '\0';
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
  std::string block_ = std::string(kBlock + 1, '\0');
  std::size_t size_ = 0;
  std::size_t offset_ = 0;
  std::size_t blocks_in_value_ = 0;
  std::uint64_t line_;
};

/// RapidJSON's input stream concept. At the end it gives NUL for ever.
class JsonStream {
 public:
  using Ch = char;

  JsonStream(JsonBlocks& blocks, bool strings_span_lines)
      : blocks_(&blocks), line_end_(strings_span_lines ? '"' : '\n') {
    refill();
  }

  char Peek() const { return *next_; }
  [[gnu::always_inline]] char Take() {
    const char c = *next_;
    if (++next_ >= end_) refill();
    return c;
  }
  std::size_t Tell() const { return blocks_->offset_of(next_); }
  // Needed to compile, and used only for parsing in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

  /// Takes a string's bytes up to its end, an escape, or a line end, which mostly means that it was cut.
  template <class Receive>
  [[gnu::always_inline]] void take_plain(Receive receive) {
    while (!blocks_->ended()) {
      std::string_view text(next_, end_);
      text = text.substr(0, find_any(text, 0, '"', '\\', line_end_));
      if (!text.empty()) receive(text);
      next_ += text.size();
      if (next_ < end_) return;
      refill();
    }
  }

  // Most tokens are plain and lie within the block, and can be handed on where they are. The next two take
  // such a token, and leave any other alone.

  /// At a quote. The text is given without its quotes.
  [[gnu::always_inline]] bool take_plain_string(std::string_view& text) {
    const std::string_view rest(next_ + 1, end_);
    const std::size_t size = find_any(rest, 0, '"', '\\', line_end_);
    if (size + 1 >= rest.size() || rest[size] != '"') return false;
    text = {rest.data(), size};
    next_ += size + 2;
    return true;
  }

  /// Digits, perhaps with a fraction.
  [[gnu::always_inline]] bool take_plain_number(std::string_view& text) {
    const std::string_view rest(next_, end_);
    const std::size_t whole = find_non_digit(rest, 0);
    if (whole == 0 || whole == rest.size() || (whole > 1 && rest[0] == '0')) return false;
    const std::size_t size = rest[whole] == '.' ? find_non_digit(rest, whole + 1) : whole;
    if (size == whole + 1 || size == rest.size() || rest[size] == 'e' || rest[size] == 'E') return false;
    text = {rest.data(), size};
    next_ += size;
    return true;
  }

  [[gnu::always_inline]] void skip_space() {
    if (*next_ <= ' ') skip_some_space();
  }

  std::uint64_t line() const { return blocks_->line_of(next_); }

 private:
  [[gnu::noinline]] void skip_some_space() {
    while (is_space(*next_)) {
      const char* at = next_ + 1;
      while (is_space(*at)) ++at;  // A NUL follows the block.
      next_ = at;
      if (next_ >= end_) refill();
    }
  }

  [[gnu::always_inline]] void refill() {
    const std::string_view block = blocks_->next();
    next_ = block.data();
    end_ = next_ + block.size();
  }

  JsonBlocks* blocks_;
  char line_end_;  ///< A third byte that ends the plain part of a string.
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace spent
