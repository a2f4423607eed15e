#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/byte_search.h"
#include "formats/accounting/tokens.h"

/// The line that Torque and PBS share. Nothing here allocates: every view points into the line.
namespace spent::formats::accounting {

/// RFC 5424 puts it before a message in UTF-8.
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

enum class Dialect : std::uint8_t { torque, pbs };

/// `MM/DD/YYYY HH:MM:SS;T;id;text`.
struct Record {
  std::string_view stamp;  ///< The server's local time, without a zone: never compute from it.
  char type = 0;
  std::string_view id;
  std::string_view text;  ///< Without trailing blanks.
};

/// The record that starts at the first byte of `line`.
std::optional<Record> parse_record(std::string_view line);
/// As parse_record, but past any prefix that ends in a colon or a blank: grep's file name, a syslog tag.
std::optional<Record> find_record(std::string_view line);

struct Field {
  std::string_view key;
  std::string_view value;  ///< Without its quotes.
};

/// The `key=value` words of a record's text, in order; of a repeated key, the first is the true one.
/// Neither scheduler escapes anything, so a word without a key continues the value before it.
class Fields {
 public:
  explicit Fields(std::string_view text) : text_(text) { seek_key(0); }

  bool next(Field& field) {
    if (key_ == text_.size()) return false;
    field.key = {text_.data() + key_, equals_ - key_};
    const std::size_t value = equals_ + 1;
    if (value < text_.size() && is_quote(text_[value]) && take_quoted(value, field)) return true;
    seek_key(word_end_);
    std::size_t end = key_;
    while (text_[end - 1] == ' ') --end;
    field.value = {text_.data() + value, end - value};
    return true;
  }

  /// The key that next() will give; empty at the end.
  std::string_view key() const { return key_ == text_.size() ? "" : text_.substr(key_, equals_ - key_); }

  /// As next(), but quicker, and only if the value is a plain word followed by `following`, a " key=".
  bool next_before(const Prefix& following, Field& field) {
    const std::size_t value = equals_ + 1;
    if (!following.is_at(text_, word_end_) || is_quote(text_[value]) || follows_dash_l(word_end_ + 1))
        [[unlikely]]
      return false;
    field = {{text_.data() + key_, equals_ - key_}, {text_.data() + value, word_end_ - value}};
    key_ = word_end_ + 1;
    equals_ = word_end_ + following.size() - 1;
    word_end_ = find_byte(text_, equals_ + 1, ' ');
    return true;
  }

 private:
  static constexpr bool is_quote(char c) { return c == '"' || c == '\''; }
  static constexpr bool starts_key(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'; }

  void seek_key(std::size_t word) {
    while (word < text_.size()) {
      if (text_[word] == ' ' && ++word == text_.size()) break;
      const WordMarks marks = find_word_marks(text_, word, '=');
      equals_ = marks.mark;
      word_end_ = marks.end;
      if (equals_ < word_end_ && starts_key(text_[word]) && !follows_dash_l(word)) {
        key_ = word;
        return;
      }
      word = word_end_;
    }
    key_ = text_.size();
  }
  /// Torque 6 writes a request raw, as `-L tasks=3:lprocs=2 -L tasks=1`.
  bool follows_dash_l(std::size_t word) const {
    return word >= 3 && text_[word - 2] == 'L' && text_[word - 3] == '-' &&
           text_.substr(word).starts_with("tasks=");
  }
  bool take_quoted(std::size_t open, Field& field);

  std::string_view text_;
  std::size_t key_ = 0;
  std::size_t equals_ = 0;
  std::size_t word_end_ = 0;
  /// For " and ': whether a search reached the end, so that none is repeated and time stays linear.
  bool unclosed_[2] = {false, false};
};

/// Which scheduler writes this key, if only one does.
constexpr std::optional<Dialect> dialect_of_key(std::string_view key) {
  if (is_word(key, "owner")) return Dialect::torque;
  if (is_word(key, "exec_vnode") || is_word(key, "project") || is_word(key, "run_count")) return Dialect::pbs;
  return std::nullopt;
}

/// Which scheduler wrote this record, if it tells.
std::optional<Dialect> dialect_of(const Record& record);

}  // namespace spent::formats::accounting
