#pragma once

#include <string_view>

#include "base/input.h"

namespace spent {

/// The next line with its LF, if it has one, without consuming it; empty at the end. With Input::skip,
/// this reads a header that stands above the part that map_chunks reads.
std::string_view peek_line(Input& input);

}  // namespace spent
