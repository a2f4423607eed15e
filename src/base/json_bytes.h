#pragma once

#include <array>
#include <cstddef>

namespace spent {

/// For each byte, whether it needs an escape in JSON or is not ASCII.
inline constexpr auto kIsSpecialInJson = [] {
  std::array<bool, 256> special{};
  for (std::size_t byte = 0; byte < special.size(); ++byte)
    special[byte] = byte < ' ' || byte == '"' || byte == '\\' || byte >= 0x80;
  return special;
}();

}  // namespace spent
