#include "base/lines.h"

#include <fmt/core.h>

#include <cstring>

#include "base/byte_search.h"
#include "base/chunks.h"
#include "base/diagnostics.h"
#include "base/limits.h"

namespace spent {

std::size_t count_newlines(std::string_view text) { return count_byte(text, '\n'); }

void refuse_long_line(const Input& input, std::uint64_t line) {
  throw Error(describe({fmt::format("a line or record is beyond the limit of {} MiB; is this the right file?",
                                    limits::kLineBytes / limits::kMiB),
                        input.name(), line}));
}

bool LineReader::refill() {
  constexpr std::size_t kBlock = 128 << 10;
  std::memmove(buffer_.data(), buffer_.data() + used_, filled_ - used_);
  filled_ -= used_;
  used_ = 0;
  while (used_ == 0) {
    if (filled_ > limits::kLineBytes) refuse_long_line(input_, number_ + 1);
    if (buffer_.size() < filled_ + kBlock) buffer_.resize(filled_ + kBlock);
    const std::size_t count = input_.read(buffer_.data() + filled_, kBlock);
    if (count == 0) {
      if (filled_ == 0) return false;
      unterminated_ = true;
      used_ = filled_;
    } else if (const std::size_t whole = whole_lines({buffer_.data() + filled_, count})) {
      used_ = filled_ + whole;
    }
    filled_ += count;
  }
  whole_ = std::string_view(buffer_).substr(0, used_);
  return true;
}

}  // namespace spent
