#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Files that spent does not read, but that hold an input or lead to one, and are easily given in its place.
/// Each function says what such a file is and what to do, or nothing.
namespace spent::formats {

/// By their first bytes, which no format that spent reads can have.
std::optional<std::string> describe_by_signature(std::string_view head);
/// By words near their start, which could also stand in a banner above a format that spent reads.
std::optional<std::string> describe_by_words(std::string_view head);

}  // namespace spent::formats
