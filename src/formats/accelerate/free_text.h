#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// The tokens that hold a user's own text. Each function is given the rest of the program.
namespace spent::formats::accelerate {

/// The length of a Haskell string or character; nothing if it is not closed on its line.
std::optional<std::size_t> quoted_length(std::string_view text);

/// The length of "Vector (Z :. 2) [1,2]"; nothing if it is not whole.
std::optional<std::size_t> literal_length(std::string_view text);

struct Literal {
  std::string shape;  ///< "Z :. 2"
  std::string_view elements;
};
/// Of a text that literal_length() accepted.
Literal split_literal(std::string_view text);

/// The length of a foreign function's name, which nothing marks off from the argument after it.
/// `column` is the name's own if it starts a line, or else 0.
std::size_t foreign_name_length(std::string_view text, std::size_t column);

}  // namespace spent::formats::accelerate
