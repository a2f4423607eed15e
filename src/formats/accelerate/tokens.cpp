#include "formats/accelerate/tokens.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/accelerate/free_text.h"

namespace spent::formats::accelerate {
namespace {

constexpr std::size_t kMostTokens = 4'000'000;

bool is_old_literal(const Token& token) {
  if (token.type != Token::Type::literal || !token.text.starts_with("Array")) return false;
  const std::string shape = split_literal(token.text).shape;
  return std::count(shape.begin(), shape.end(), ':') < 3;
}

/// Two lines: the text around `offset`, and a caret under that place.
std::string with_caret(std::string_view text, std::size_t offset) {
  constexpr std::size_t kAround = 50;
  const auto in_sequence = [&](std::size_t at) { return at < text.size() && !starts_code_point(text[at]); };
  const std::size_t line_start = text.substr(0, offset).rfind('\n') + 1;
  const std::size_t line_end = std::min(text.find('\n', offset), text.size());
  std::size_t from = offset - std::min(offset - line_start, kAround);
  std::size_t to = std::min(line_end, offset + kAround);
  while (in_sequence(from)) ++from;
  while (in_sequence(to)) ++to;
  const std::string before = (from > line_start ? "…" : "") + visible(text.substr(from, offset - from));
  return fmt::format("  {}{}{}\n  {}^", before, visible(text.substr(offset, to - offset)),
                     to < line_end ? "…" : "", std::string(display_width(before), ' '));
}

}  // namespace

Tokens::Tokens(std::string_view text, Lexer lexer, std::string file) : text_(text), file_(std::move(file)) {
  do {
    tokens_.push_back(lexer.next());
    if (tokens_.size() > kMostTokens) {
      position_ = kMostTokens;
      fail("the program is over the limit of " + count_of(kMostTokens, "token"));
    }
  } while (!tokens_.back().is_last());
  ahead_.resize(tokens_.size());
  match_brackets();
  find_array_tests();
  dialect_ = find_dialect();
}

void Tokens::match_brackets() {
  std::vector<Position> open;
  for (Position at = 0; at < tokens_.size(); ++at) {
    ahead_[at].close = at;
    if (tokens_[at].is("(")) {
      ahead_[at].close = static_cast<Position>(tokens_.size() - 1);
      open.push_back(at);
    } else if (!open.empty() && tokens_[at].is(",")) {
      ++ahead_[open.back()].commas;
    } else if (!open.empty() && tokens_[at].is(")")) {
      ahead_[open.back()].close = at;
      open.pop_back();
    }
  }
}

void Tokens::find_array_tests() {
  for (auto at = static_cast<Position>(tokens_.size() - 1); at-- > 0;) {
    const Token& token = tokens_[at];
    if (token.is_array_operation() || (token.type == Token::Type::symbol && !token.is("("))) continue;
    const Position next = after(at);
    ahead_[at].array_test = next < tokens_.size() && (tokens_[next].is("?|") || ahead_[next].array_test);
  }
}

program::Dialect Tokens::find_dialect() const {
  auto dialect = program::Dialect::unknown;
  for (Position at = 0; at < tokens_.size(); ++at) {
    const Token& token = tokens_[at];
    if (token.type == Token::Type::tuple || token.is("case") || token.is("_") ||
        token.text.starts_with('@')) {
      return program::Dialect::since_1_3;
    }
    const bool tight_comma = token.is(",") && token.span.end == (*this)[at + 1].span.begin;
    if ((token.word != nullptr && token.word->old) || token.type == Token::Type::projection ||
        token.is("#") || tight_comma || is_old_literal(token)) {
      dialect = program::Dialect::before_1_3;
    }
  }
  return dialect;
}

bool Tokens::mentions_arrays() const {
  return std::any_of(tokens_.begin(), tokens_.end(), [](const Token& token) {
    return token.type == Token::Type::array_variable || token.is_array_operation();
  });
}

bool Tokens::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  ++position_;
  return true;
}

void Tokens::expect(std::string_view spelling) {
  if (!accept(spelling)) expected(fmt::format("\"{}\"", spelling));
}

program::Span Tokens::span_from(Position start) const {
  program::Span span = (*this)[start].span;
  span.end = position_ > start ? (*this)[position_ - 1].span.end : span.begin;
  return span;
}

std::string Tokens::text_from(Position start) const {
  std::string text;
  for (Position at = start; at < position_; ++at) {
    const Token& token = (*this)[at];
    const bool closes = token.is(")") || token.is(",") || token.is(">");
    if (at > start && !closes && !(*this)[at - 1].is("(") && !(*this)[at - 1].is("<")) text += ' ';
    text += token.text;
  }
  return text;
}

Position Tokens::after(Position at) const { return (at < ahead_.size() ? ahead_[at].close : at) + 1; }

bool Tokens::at_binding() const {
  Position at = after(position_);
  if (peek().type == Token::Type::tuple) {
    while ((*this)[at].is_variable() || (*this)[at].is("_") || (*this)[at].is("(")) at = after(at);
  }
  return (*this)[at].is("=");
}

void Tokens::fail(const std::string& problem) const {
  program::Span place = peek().span;
  if (peek().type == Token::Type::end && tokens_.size() > 1) {
    // Blank lines may follow, so point just after the last thing in the text.
    const Token& last = tokens_[tokens_.size() - 2];
    place = last.span;
    if (!contains(last.text, "\n")) {
      place.begin = place.end;
      place.column += static_cast<std::uint32_t>(display_width(last.text));
    }
  }
  throw Error(fmt::format("{}:{}:{}: {}\n{}", file_, place.line, place.column, problem,
                          with_caret(text_, place.begin)));
}

void Tokens::expected(std::string_view what) const {
  const Token& token = peek();
  if (token.type == Token::Type::end) {
    fail(fmt::format("the text ends where {} was expected; is it truncated?", what));
  }
  if (token.type == Token::Type::unfinished) {
    fail(
        "expected an array like \"Vector (Z :. 2) [1,2]\", or a string, but this one has no end; is it "
        "truncated?");
  }
  const bool ends = token.span.end == text_.size();
  fail(fmt::format("expected {}, but found {}{}{}", what,
                   token.type == Token::Type::unknown ? "the unknown name " : "", excerpt(token.text),
                   ends ? " at the end of the text; is it truncated?" : ""));
}

}  // namespace spent::formats::accelerate
