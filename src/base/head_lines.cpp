#include "base/head_lines.h"

#include "base/limits.h"
#include "base/lines.h"

namespace spent {

std::string_view peek_line(Input& input) {
  for (std::size_t size = 1024; size <= limits::kLineBytes; size *= 2) {
    const std::string_view text = input.peek(size);
    if (const std::size_t end = text.find('\n'); end != std::string_view::npos)
      return text.substr(0, end + 1);
    if (text.size() < size) return text;
  }
  refuse_long_line(input, input.first_line());
}

}  // namespace spent
