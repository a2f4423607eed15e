#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/input.h"

namespace spent {

/// Removes the first line from `text` and returns it without its LF or CR LF.
inline std::string_view take_line(std::string_view& text) {
  const std::size_t end = text.find('\n');
  std::string_view line = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::size_t count_newlines(std::string_view text);

[[noreturn]] void refuse_long_line(const Input& input, std::uint64_t line);

/// The lines of an input, one by one, for readers that cannot split their work across threads.
class LineReader {
 public:
  explicit LineReader(Input& input) : input_(input), number_(input.first_line() - 1) {}

  /// False at the end. `line` has no line end and is valid until the next call.
  bool next(std::string_view& line) {
    if (whole_.empty() && !refill()) return false;
    ++number_;
    line = take_line(whole_);
    return true;
  }
  std::uint64_t number() const { return number_; }
  /// Whether the line just read is the input's last and lacks its LF, as when a writer was killed.
  bool unterminated() const { return unterminated_; }

 private:
  bool refill();

  Input& input_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::size_t filled_ = 0;
  std::string_view whole_;
  std::uint64_t number_;
  bool unterminated_ = false;
};

}  // namespace spent
