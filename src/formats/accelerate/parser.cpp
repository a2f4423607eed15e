#include "formats/accelerate/parser.h"

#include <algorithm>

#include "base/limits.h"
#include "base/scan.h"
#include "base/units.h"

namespace spent::formats::accelerate {

void Parser::parse() {
  const bool scalar = tokens_.peek(1).type == Token::Type::scalar_variable || !tokens_.mentions_arrays();
  const Sort sort = scalar ? Sort::scalar : Sort::array;
  if (tokens_.accept("\\")) {
    lambda(sort, 0);
  } else if (tokens_.peek().is("(") && tokens_.peek(1).is("\\") && tokens_[tokens_.after(0)].is_last()) {
    bracketed_function(sort);
  } else {
    then(term({sort}));
  }
  while (!tasks_.empty()) {
    if (tasks_.size() > limits::kDepth) {
      tokens_.fail("the program is nested too deeply: over the limit of " +
                   count_of(limits::kDepth, "open part"));
    }
    const Task task = std::move(tasks_.back());
    tasks_.pop_back();
    task();
  }
}

Parser::Task Parser::term(Place place) {
  if (place.sort == Sort::array) return [this, place] { array_term(place); };
  return [this, place] {
    then(operand(place), [this, place, start = tokens_.position()] { operators(place, start); });
  };
}

Parser::Task Parser::operand(Place place) {
  return [this, place] { place.sort == Sort::array ? array_operand(place) : scalar_operand(place); };
}

Parser::Task Parser::symbol(const char* spelling) {
  return [this, spelling] { tokens_.expect(spelling); };
}

Parser::Task Parser::node(Kind kind, const char* label, Position start, std::uint32_t children) {
  return [=, this] { tree_.add({.kind = kind, .label = label, .span = tokens_.span_from(start)}, children); };
}

Parser::Task Parser::node(const program::Word& word, Position start, std::uint32_t children,
                          std::string_view detail) {
  return [=, this, &word] { tree_.add_word(word, tokens_.span_from(start), children, detail); };
}

void Parser::shared_operand(Place place) {
  const Position start = tokens_.position();
  const Token& token = tokens_.peek();
  const bool array = place.sort == Sort::array;
  if (token.type == (array ? Token::Type::array_variable : Token::Type::scalar_variable)) {
    variable(place.sort);
  } else if (tokens_.accept("(")) {
    if (tokens_.accept(")"))
      return then(node(array ? Kind::anil : Kind::nil, array ? "Anil" : "Nil", start, 0));
    group(place.sort, start, 1);
  } else if (token.type == Token::Type::tuple) {
    tuple(place, start, parse_integer(tokens_.take().text.substr(1)).value_or(SIZE_MAX), 0);
  } else if (token.type == Token::Type::projection) {
    const std::string_view number = tokens_.take().text.substr(1);
    then(operand(place), [=, this] { projection(place.sort, start, number); });
  } else if (tokens_.accept("let")) {
    // Release 1.3 leaves a let bare after an operator, and only the layout says where it ends.
    if (place.level != program::level::kLoosest) place.margin = std::max(place.margin, token.span.column - 1);
    binding(place.of(place.sort), start);
  } else if (token.is("if")) {
    if_then_else(place);
  } else {
    tokens_.expected(array ? "an array operation or variable" : "a scalar expression");
  }
}

/// Reads part number `parts` of "(a)" or "(a, b, …)".
void Parser::group(Sort sort, Position start, std::uint32_t parts) {
  then(term({sort}), [=, this] {
    if (tokens_.accept(",")) return group(sort, start, parts + 1);
    tokens_.expect(")");
    if (parts == 2 && tokens_.dialect() != program::Dialect::before_1_3) {
      then(sort == Sort::array ? node(Kind::apair, "Apair", start, 2) : node(Kind::pair, "Pair", start, 2));
    } else if (parts > 1) {
      tree_.add_tuple(sort, tokens_.span_from(start), parts);
    }
  });
}

void Parser::tuple(Place place, Position start, std::size_t parts, std::size_t done) {
  if (done == parts) return tree_.add_tuple(place.sort, tokens_.span_from(start), parts);
  then(operand(place.of(place.sort)), [=, this] { tuple(place, start, parts, done + 1); });
}

void Parser::projection(Sort sort, Position start, std::string_view number) {
  const bool array = sort == Sort::array;
  const std::string label = std::string(array ? "Aprj " : "Prj ").append(number);
  tree_.add({.kind = array ? Kind::aprj : Kind::prj, .label = label, .span = tokens_.span_from(start)}, 1);
}

void Parser::if_then_else(Place place) {
  const Position start = tokens_.position();
  const Place last{place.sort, program::level::kLoosest, tokens_.take().span.column};
  then(term({Sort::scalar}), symbol("then"), term({place.sort}), symbol("else"), term(last),
       place.sort == Sort::array ? node(Kind::acond, "Acond", start, 3) : node(Kind::cond, "Cond", start, 3));
}

/// What follows "?" or "?|": "t : e", or before release 1.1 "(t, e)".
void Parser::branches(Place place, Position start) {
  const Sort sort = place.sort;
  then(sort == Sort::array ? node(Kind::acond, "Acond", start, 3) : node(Kind::cond, "Cond", start, 3));
  if (tokens_.at_pair() && !tokens_[tokens_.after(tokens_.position())].is(":") &&
      tokens_.dialect() != program::Dialect::since_1_3) {
    return then(symbol("("), term({sort}), symbol(","), term({sort}), symbol(")"));
  }
  then(term({sort}), symbol(":"), [=, this] {
    // A constant test would have been folded away, so in "a ? b : 0 ? c : d" the 0 ends the first test.
    const bool nested_left = tokens_.peek().type == Token::Type::constant && tokens_.peek(1).is("?");
    then(nested_left ? operand(place) : term(place.of(sort)));
  });
}

void Parser::application(Place place) {
  const Position start = tokens_.position();
  const Token& name = tokens_.take();
  const program::Word& word = *name.word;
  std::string_view letters = word.arguments;
  std::string_view detail = program::split_hash(name.text).hash;
  std::string_view label = word.label;
  if (take_prefix(letters, "T")) {
    // Release 1.2 prints no type after undef.
    if (tokens_.peek().type == Token::Type::type) detail = tokens_.take().text;
  } else if (take_prefix(letters, "S")) {
    if (tokens_.peek().type != Token::Type::string) tokens_.expected("a message in quotes");
    detail = tokens_.take().text;
  } else if (take_prefix(letters, "N")) {
    if (tokens_.peek().type != Token::Type::name) tokens_.expected("the name of a foreign function");
    label = program_.store(std::string(label).append(" ").append(tokens_.take().text));
  }
  then([=, this, &word] {
    tree_.add({word.kind, &word, label, detail, tokens_.span_from(start)}, letters.size());
  });

  if (word.spelling == "slice") {
    if (slices_array_first()) {
      letters = "AE";
    } else {
      then([this] { tree_.swap_last_two(); });
    }
  }
  for (auto letter = letters.rbegin(); letter != letters.rend(); ++letter) {
    then([this, kind = *letter, place, last = letter == letters.rbegin()] { argument(kind, place, last); });
  }
}

/// `place` is that of the application.
void Parser::argument(char letter, Place place, bool last) {
  switch (letter) {
    case 'A':
      return array_operand(place.of(Sort::array));
    case 'F':
      return bracketed_function(Sort::scalar);
    case 'G':
      return bracketed_function(Sort::array);
    case 'B':
      return boundary();
    case 'L':
      return literals();
    default:
      // In "indexTail x0 :. 1" the shape goes on outside the application.
      if (last && place.sort == Sort::scalar && !tokens_.peek().is("Z"))
        return scalar_operand(place.of(Sort::scalar));
      operand_or_shape(place.of(Sort::scalar));
  }
}

void Parser::bracketed_function(Sort sort) {
  if (!tokens_.accept("(") || !tokens_.accept("\\")) {
    tokens_.expected(sort == Sort::array ? "a function like (\\a0 -> …)" : "a function like (\\x0 -> …)");
  }
  then([=, this] { lambda(sort, tokens_.position() - 1); }, symbol(")"));
}

}  // namespace spent::formats::accelerate
