#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/accelerate/lexer.h"

namespace spent::formats::accelerate {

/// The index of a token.
using Position = std::uint32_t;

/// A program's tokens with a cursor in them, and the look-ahead that the grammar needs, in constant time.
class Tokens {
 public:
  Tokens(std::string_view text, Lexer lexer, std::string file);

  Position position() const { return position_; }
  /// Past the last token, the last token.
  const Token& operator[](std::size_t at) const { return tokens_[std::min(at, tokens_.size() - 1)]; }
  const Token& peek(std::size_t ahead = 0) const { return (*this)[position_ + ahead]; }
  const Token& take() { return (*this)[position_++]; }
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  /// From the token at `start` to the one last taken.
  program::Span span_from(Position start) const;
  /// The same, as text that does not depend on how lines were broken.
  std::string text_from(Position start) const;

  /// What follows the token at `at`, or the whole group if it is "(".
  Position after(Position at) const;
  /// Whether "(a, b)" is next.
  bool at_pair() const { return peek().is("(") && ahead_[position_].commas == 1; }
  /// Whether the test of a "?|" is next.
  bool at_array_test() const { return position_ < ahead_.size() && ahead_[position_].array_test; }
  /// Whether "pattern =" is next.
  bool at_binding() const;

  program::Dialect dialect() const { return dialect_; }
  bool mentions_arrays() const;

  /// Both throw an Error that shows the next token in its line.
  [[noreturn]] void fail(const std::string& problem) const;
  [[noreturn]] void expected(std::string_view what) const;

 private:
  struct Ahead {
    Position close = 0;
    std::uint32_t commas = 0;
    bool array_test = false;
  };

  void match_brackets();
  void find_array_tests();
  program::Dialect find_dialect() const;

  std::string_view text_;
  std::string file_;
  std::vector<Token> tokens_;
  std::vector<Ahead> ahead_;
  Position position_ = 0;
  program::Dialect dialect_ = program::Dialect::unknown;
};

}  // namespace spent::formats::accelerate
