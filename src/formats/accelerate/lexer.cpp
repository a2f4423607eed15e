#include "formats/accelerate/lexer.h"

#include <algorithm>
#include <array>

#include "base/scan.h"
#include "base/text.h"
#include "formats/accelerate/free_text.h"
#include "formats/accelerate/log_line.h"

namespace spent::formats::accelerate {
namespace {

using Type = Token::Type;

constexpr std::array<std::string_view, 8> kKeywords{"let", "in", "if", "then", "else", "case", "of", "_"};
constexpr std::array<std::string_view, 7> kSigns{"->", ">->", "=", "?", "?|", ":", "#"};
constexpr std::array<std::string_view, 4> kLiteralNames{"Scalar", "Vector", "Matrix", "Array"};

template <std::size_t Size>
bool is_one_of(const std::array<std::string_view, Size>& list, std::string_view text) {
  return std::find(list.begin(), list.end(), text) != list.end();
}

constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

template <class Test>
std::size_t length_while(std::string_view text, std::size_t from, Test test) {
  while (from < text.size() && test(text[from])) ++from;
  return from;
}

std::size_t identifier_length(std::string_view text, std::size_t from = 0) {
  return length_while(text, from, [](char c) { return is_letter(c) || is_digit(c) || c == '\''; });
}

bool has_digit_at(std::string_view text, std::size_t at) { return at < text.size() && is_digit(text[at]); }

/// 0 if the text starts with no number.
std::size_t number_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  if (!has_digit_at(text, sign)) {
    const std::size_t end = identifier_length(text, sign);
    const std::string_view name = text.substr(sign, end - sign);
    return name == "Infinity" || name == "NaN" ? end : 0;
  }
  std::size_t end = length_while(text, sign, is_digit);
  for (const std::string_view mark : {".", "e", "e-"}) {
    if (text.substr(end).starts_with(mark) && has_digit_at(text, end + mark.size())) {
      end = length_while(text, end + mark.size(), is_digit);
    }
  }
  return end;
}

/// "@Int", "@<2 x Float>", and in 1.2 "<Int>".
std::size_t type_length(std::string_view text) {
  const std::size_t start = text.starts_with('@') ? 1 : 0;
  if (!text.substr(start).starts_with('<')) return identifier_length(text, start);
  const std::size_t close = text.find_first_of(">\n");
  if (close == std::string_view::npos) return text.size();
  return length_while(text, close, [](char c) { return c == '>'; });
}

bool is_numbered(std::string_view text, char letter) {
  return text.size() > 1 && text.front() == letter && length_while(text, 1, is_digit) == text.size();
}

}  // namespace

Token Lexer::next() {
  skip_space();
  const std::string_view rest = text_.substr(offset_);
  const auto [type, length] = match(rest);
  const auto begin = static_cast<std::uint32_t>(offset_);
  Token token{type,
              at_line_start_,
              nullptr,
              rest.substr(0, length),
              {begin, static_cast<std::uint32_t>(begin + length), line_, column_}};
  if (type == Type::word) token.word = program::find_word(program::split_hash(token.text).name);
  advance(length);
  at_line_start_ = false;
  return previous_ = token;
}

void Lexer::skip_space() {
  for (std::string_view rest = text_.substr(offset_); !rest.empty(); rest = text_.substr(offset_)) {
    if (is_space(rest.front())) {
      advance(length_while(rest, 0, is_space));
    } else if (at_line_start_ && parse_log_line(rest)) {
      advance(std::min(rest.find('\n'), rest.size()));
    } else {
      return;
    }
  }
}

void Lexer::advance(std::size_t length) {
  for (const char c : text_.substr(offset_, length)) {
    if (c == '\n') {
      ++line_;
      column_ = 1;
      at_line_start_ = true;
    } else if (c == '\t') {
      column_ += 8 - (column_ - 1) % 8;
    } else if (starts_code_point(c)) {
      ++column_;
    }
  }
  offset_ += length;
}

Lexer::Match Lexer::match(std::string_view rest) const {
  if (rest.empty()) return {Type::end, 0};
  if (previous_.word != nullptr && previous_.word->arguments.starts_with('N')) {
    return {Type::name, foreign_name_length(rest, at_line_start_ ? column_ : 0)};
  }
  const char first = rest.front();
  if (contains("(),;{}\\", rest.substr(0, 1))) return {Type::symbol, 1};
  const bool subtracts = first == '-' && previous_.span.end == offset_ &&
                         (previous_.is_variable() || previous_.is(")") || previous_.type == Type::constant);
  if (const std::size_t length = subtracts ? 0 : number_length(rest)) {
    // Before 1.3 a complex constant is as Haskell shows it.
    const std::size_t imaginary =
        rest.substr(length).starts_with(" :+ ") ? number_length(rest.substr(length + 4)) : 0;
    return {Type::constant, imaginary == 0 ? length : length + 4 + imaginary};
  }
  if (is_letter(first)) return match_word(rest);
  if (first == '@' || (first == '<' && previous_.is("coerce"))) return {Type::type, type_length(rest)};
  if (first == '#' && has_digit_at(rest, 1)) return {Type::projection, length_while(rest, 1, is_digit)};
  if (first == '"' || first == '\'') {
    const auto length = quoted_length(rest);
    if (!length) return {Type::unfinished, 1};
    return {first == '"' ? Type::string : Type::constant, *length};
  }
  for (std::size_t length = std::min<std::size_t>(3, rest.size()); length > 0; --length) {
    if (is_one_of(kSigns, rest.substr(0, length))) return {Type::symbol, length};
    if (program::find_word(rest.substr(0, length)) != nullptr) return {Type::word, length};
  }
  return {Type::unknown, length_while(rest, 1, [](char c) { return !is_space(c); })};
}

Lexer::Match Lexer::match_word(std::string_view rest) {
  const std::string_view name = rest.substr(0, identifier_length(rest));
  if (is_numbered(name, 'x')) return {Type::scalar_variable, name.size()};
  if (is_numbered(name, 'a')) return {Type::array_variable, name.size()};
  if (is_numbered(name, 'T')) return {Type::tuple, name.size()};
  if (is_one_of(kKeywords, name)) return {Type::symbol, name.size()};
  if (is_one_of(kLiteralNames, name)) {
    const auto length = literal_length(rest);
    return {length ? Type::literal : Type::unfinished, length.value_or(name.size())};
  }
  const bool known = program::find_word(program::split_hash(name).name) != nullptr;
  return {known ? Type::word : Type::unknown, name.size()};
}

}  // namespace spent::formats::accelerate
