#include "base/scan.h"
#include "base/text.h"
#include "formats/accelerate/free_text.h"
#include "formats/accelerate/parser.h"

namespace spent::formats::accelerate {
namespace {

/// The start of a list of elements, without the padding of a matrix.
std::string first_elements(std::string_view elements) {
  constexpr std::size_t kLongest = 60;
  std::string text;
  for (std::string_view word = take_word(elements); !word.empty(); word = take_word(elements)) {
    if (!text.empty() && !text.ends_with(',') && !text.ends_with('[')) text += ' ';
    text += word.substr(0, 2 * kLongest);
    if (text.size() <= kLongest) continue;
    const std::size_t comma = text.rfind(',', kLongest);
    return comma == std::string::npos ? elide_end(to_utf8(text), kLongest) : text.substr(0, comma) + ",…]";
  }
  return text;
}

}  // namespace

void Parser::array_term(Place place) {
  const Position start = tokens_.position();
  if (tokens_.at_array_test() || tokens_.peek().is("case")) {
    return then(term(place.of(Sort::scalar)), symbol("?|"), [=, this] { branches(place, start); });
  }
  then(operand(place), [=, this] {
    if (tokens_.accept("!")) {  // A slice, before release 1.1. No word was printed, so none is counted.
      then(term(place.of(Sort::scalar)), node(Kind::kernel, "Slice", start, 2));
    } else if (tokens_.peek().is("#") && tokens_.peek(1).type == Token::Type::constant) {
      tokens_.take();
      projection(Sort::array, start, tokens_.take().text);
    }
  });
}

void Parser::array_operand(Place place) {
  if (tokens_.peek().is_array_operation()) return application(place);
  if (!tokens_.peek().is("(") || !tokens_.peek(1).is("\\")) return shared_operand(place);
  // Before release 1.3 there is no ">->".
  then([this] { tokens_.accept(">->"); }, operand(place), node(Kind::apply, "Apply", tokens_.position(), 2));
  bracketed_function(Sort::array);
}

/// Releases 1.1 and 1.2 print "slice ARRAY INDEX", and later ones the reverse.
bool Parser::slices_array_first() const {
  Position at = tokens_.position();
  while (tokens_[at].is("(") || tokens_[at].is("let") || tokens_[at].is("\\") ||
         tokens_[at].type == Token::Type::projection) {
    ++at;
  }
  const Token& first = tokens_[at];
  if (first.is("if")) return tokens_.dialect() == program::Dialect::before_1_3;
  const bool indexed = tokens_[at + 1].is("!") || tokens_[at + 1].is("!!");
  return first.is_array_operation() || (first.type == Token::Type::array_variable && !indexed);
}

/// What `use` takes: one array, or before release 1.3 a tuple of them.
void Parser::literals() {
  const Position start = tokens_.position();
  const auto add = [&](const char* label, std::size_t children) {
    tree_.add({.kind = Kind::arrays, .label = label, .span = tokens_.span_from(start)}, children);
  };
  const bool single = tokens_[start + 1].type == Token::Type::literal && !tokens_[start + 2].is(",");
  tokens_.expect("(");
  if (single) {
    literal();
  } else {
    add("ArraysRunit", 0);
    for (bool more = !tokens_.peek().is(")"); more; more = tokens_.accept(",")) {
      literal();
      add("ArraysRpair", 2);
    }
  }
  tokens_.expect(")");
}

void Parser::literal() {
  std::size_t brackets = 0;
  while (tokens_.accept("(")) ++brackets;
  if (tokens_.peek().type != Token::Type::literal)
    tokens_.expected("an array like \"Vector (Z :. 2) [1,2]\"");
  const Token& token = tokens_.take();
  const auto [shape, elements] = split_literal(token.text);
  tree_.add({Kind::array, nullptr, "Array " + shape, first_elements(elements), token.span}, 0);
  tree_.add({.kind = Kind::arrays, .label = "ArraysRarray", .span = token.span}, 1);
  for (; brackets > 0; --brackets) tokens_.expect(")");
}

void Parser::boundary() {
  const Position start = tokens_.position();
  const Token& token = tokens_.peek();
  if (token.word != nullptr && token.word->kind == Kind::boundary && token.word->arguments.empty()) {
    return tree_.add_word(*token.word, tokens_.take().span, 0);
  }
  if (token.is("(") && tokens_.peek(1).is("\\")) {
    then(node(Kind::boundary, "Function", start, 1));
    return bracketed_function(Sort::scalar);
  }
  if (!token.is("(") && token.type != Token::Type::constant) {
    tokens_.expected("a boundary: clamp, mirror, wrap, a constant or a function");
  }
  const bool named = token.is("(") && (tokens_.peek(1).is("Constant") || tokens_.peek(1).is("constant"));
  const Position end = tokens_.after(start) - (named ? 1 : 0);
  while (named && tokens_.position() < start + 2) tokens_.take();
  const Position value = tokens_.position();
  while (tokens_.position() < end) {
    if (tokens_.peek().is_last() || tokens_.peek().is_variable()) tokens_.expected("the rest of a constant");
    tokens_.take();
  }
  const std::string label = "Constant " + tokens_.text_from(value);
  if (named) tokens_.expect(")");
  tree_.add({.kind = Kind::boundary, .label = label, .span = tokens_.span_from(start)}, 0);
}

}  // namespace spent::formats::accelerate
