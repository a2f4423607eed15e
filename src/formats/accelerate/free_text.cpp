#include "formats/accelerate/free_text.h"

#include "base/scan.h"
#include "formats/accelerate/lexer.h"

namespace spent::formats::accelerate {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Where the elements start: after the constructor and the shape.
std::size_t elements_start(std::string_view literal) {
  return literal.find_first_not_of("Z():.0123456789 \t\n", literal.find_first_of(" \t\n("));
}

std::optional<std::size_t> list_length(std::string_view text) {
  if (text.starts_with('"')) return quoted_length(text);  // Before 1.3, an array of Char.
  if (!text.starts_with('[')) return std::nullopt;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const char c = text[at];
    if (c == ']') return at + 1;
    if (c == '[' || c == '\\') break;
    if (c == '\'') at += quoted_length(text.substr(at)).value_or(1) - 1;
  }
  return std::nullopt;
}

Token first_token(std::string_view text) { return Lexer(text, 0, 1).next(); }

/// Whether the text starts as a foreign function's argument may.
bool starts_argument(std::string_view text) {
  const std::size_t inside = text.find_first_not_of('(');
  if (inside == kNowhere) return false;
  text.remove_prefix(inside);
  const Token token = first_token(text);
  if (token.is_last()) return inside > 0 && token.type == Token::Type::unfinished;
  if (inside > 0) return true;
  const bool whole = token.text.size() == text.size() || contains(" ),;", text.substr(token.text.size(), 1));
  const bool atom = token.word != nullptr && token.word->kind == program::Kind::form &&
                    (token.word->arguments.empty() || token.is("undef"));
  return whole && (atom || token.is_variable() || token.type == Token::Type::constant ||
                   (token.is("case") && contains(text, " of")));
}

bool starts_binding(std::string_view text) {
  const bool compound = text.starts_with('T') || text.starts_with('(');
  const std::size_t end = compound ? text.find_first_not_of("axT0123456789_(), ") : text.find(' ');
  return end != kNowhere && trim_left(text.substr(end)).starts_with("= ");
}

}  // namespace

std::optional<std::size_t> quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text.front()) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return std::nullopt;
}

std::optional<std::size_t> literal_length(std::string_view text) {
  const std::size_t start = elements_start(text);
  if (start == kNowhere || !contains(text.substr(0, start), "Z")) return std::nullopt;
  const auto list = list_length(text.substr(start));
  if (!list) return std::nullopt;
  std::string_view rest = trim_left(text.substr(start + *list));
  if (!take_prefix(rest, "{truncated")) return start + *list;
  const std::size_t close = rest.find('}');
  if (close == kNowhere) return std::nullopt;
  return text.size() - rest.size() + close + 1;
}

Literal split_literal(std::string_view text) {
  const std::size_t start = elements_start(text);
  Literal literal{"Z", text.substr(start)};
  for (std::string_view shape = text.substr(0, start); !shape.empty();) {
    if (!is_digit(shape.front())) {
      shape.remove_prefix(1);
      continue;
    }
    const std::string_view extent = shape.substr(0, shape.find_first_not_of("0123456789"));
    literal.shape.append(" :. ").append(extent);
    shape.remove_prefix(extent.size());
  }
  return literal;
}

std::size_t foreign_name_length(std::string_view text, std::size_t column) {
  constexpr std::size_t kLongestName = 400;
  std::string_view line = text.substr(0, kLongestName);
  line = line.substr(0, line.find('\n'));

  // Broken over lines, the name has one to itself and the argument starts right under it.
  if (column != 0 && text.substr(line.size()).starts_with('\n') &&
      text.substr(line.size() + 1).find_first_not_of(' ') + 1 == column) {
    return trim_right(line).size();
  }
  std::string_view rest = line;
  for (take_word(rest); !trim_left(rest).empty(); take_word(rest)) {
    std::string_view after = trim_left(rest);
    if (!starts_argument(after)) continue;
    const std::string_view argument = take_word(after);
    after = trim_left(after);
    const bool ends = argument.starts_with('(') || argument == "case" ||
                      contains("),;", argument.substr(argument.size() - 1));
    const bool goes_on = starts_argument(after) || first_token(after).type == Token::Type::unknown;
    if (ends || !goes_on || starts_binding(after)) break;
  }
  return line.size() - rest.size();
}

}  // namespace spent::formats::accelerate
