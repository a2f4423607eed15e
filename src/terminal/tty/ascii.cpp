#include "terminal/tty/ascii.h"

#include <utf8proc.h>

#include <array>
#include <string_view>

namespace spent::terminal {

char ascii_for(char32_t code) {
  constexpr std::u32string_view kDrawn = U"▏▎▍▌▋▊▉█▕▁▂▃▄▅▆▇▓▒░─│┊├└┌┐┘▸▾▲▼↑↓→›•◆·…≈≥≤±×µ“”‘’–—−⋮";
  constexpr std::string_view kPlain =
      "|||#####|_.,-=+*%+:-|:|`+++"
      "+-^v^v>>**-~~><~xu\"\"''---:";
  static_assert(kDrawn.size() == kPlain.size());
  if (code < 0x7F) return static_cast<char>(code);
  if (const std::size_t at = kDrawn.find(code); at != std::u32string_view::npos) return kPlain[at];
  // A letter without its accent.
  std::array<utf8proc_int32_t, 4> parts{};
  utf8proc_decompose_char(static_cast<utf8proc_int32_t>(code), parts.data(), parts.size(), UTF8PROC_DECOMPOSE,
                          nullptr);
  return parts[0] > ' ' && parts[0] < 0x7F ? static_cast<char>(parts[0]) : '?';
}

}  // namespace spent::terminal
