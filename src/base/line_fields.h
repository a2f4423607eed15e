#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace spent {

struct LineFields {
  std::size_t count = 0;   ///< It may be more than there was room for.
  std::size_t size = 0;    ///< Of the line, without its LF.
  bool has_space = false;  ///< Or a control character other than the delimiter.
};

/// Room that `ends` needs beyond the fields that are wanted.
constexpr std::size_t kSpareFieldEnds = 65;

/// Finds where each field of the first line of `text` ends, 64 bytes at a time.
LineFields find_field_ends(std::string_view text, char delimiter, std::span<std::uint32_t> ends);
LineFields find_field_ends_portable(std::string_view text, char delimiter, std::span<std::uint32_t> ends,
                                    LineFields so_far = {});

}  // namespace spent
