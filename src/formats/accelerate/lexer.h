#pragma once

#include <cstdint>
#include <string_view>

#include "program/program.h"

namespace spent::formats::accelerate {

struct Token {
  enum class Type : std::uint8_t {
    end,
    unknown,
    unfinished,  ///< A literal or string that is never closed.
    symbol,      ///< Punctuation or a keyword.
    word,
    array_variable,
    scalar_variable,
    constant,
    tuple,       ///< T2
    projection,  ///< #0
    literal,     ///< A whole array, from "Vector" to its last element.
    string,
    type,
    name,  ///< Of a foreign function.
  };

  Type type = Type::end;
  bool starts_line = false;
  const program::Word* word = nullptr;
  std::string_view text;
  program::Span span;

  bool is(std::string_view spelling) const {
    return (type == Type::symbol || type == Type::word) && text == spelling;
  }
  bool is_variable() const { return type == Type::array_variable || type == Type::scalar_variable; }
  bool is_array_operation() const { return word != nullptr && program::is_array_operation(word->kind); }
  /// Whether nothing can be read after it.
  bool is_last() const { return type <= Type::unfinished; }
};

/// Cuts a program into tokens, passing over log lines.
class Lexer {
 public:
  /// Starts at `offset`, which is the start of line number `line`.
  Lexer(std::string_view text, std::size_t offset, std::uint32_t line)
      : text_(text), offset_(offset), line_(line) {}

  Token next();

 private:
  struct Match {
    Token::Type type;
    std::size_t length;
  };

  void skip_space();
  void advance(std::size_t length);
  Match match(std::string_view rest) const;
  static Match match_word(std::string_view rest);

  std::string_view text_;
  std::size_t offset_;
  std::uint32_t line_;
  std::uint32_t column_ = 1;
  bool at_line_start_ = true;
  Token previous_;
};

}  // namespace spent::formats::accelerate
