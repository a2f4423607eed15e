#include "base/scan.h"
#include "base/text.h"
#include "formats/accelerate/parser.h"

namespace spent::formats::accelerate {

/// Reads a function from one of its parameters on.
void Parser::lambda(Sort sort, Position start) {
  const bool array = sort == Sort::array;
  const auto rest = [=, this] {
    tree_.open_scope(sort, false);
    const Position next = tokens_.position();
    if (!tokens_.accept("->")) return lambda(sort, next);
    then(term({sort}), node(array ? Kind::abody : Kind::body, array ? "Abody" : "Body", next + 1, 1));
  };
  then(binder(sort), rest, [=, this] {
    const program::Node lam{
        array ? Kind::alam : Kind::lam, nullptr, array ? "Alam" : "Lam", {}, tokens_.span_from(start)};
    tree_.close_scope(sort, lam, 1);
  });
}

/// Reads a let from one of its bindings on.
void Parser::binding(Place place, Position start) {
  const Sort sort = place.sort;
  const auto rest = [=, this] {
    tree_.open_scope(sort, true);
    tokens_.accept(";");
    if (tokens_.accept("in")) return then(term(place));
    const Token& next = tokens_.peek();
    if (!next.is_variable() && !next.is("_") && !next.is("(") && next.type != Token::Type::tuple) {
      tokens_.expected("\"in\" or another binding");
    }
    binding(place, tokens_.position());
  };
  then(binder(sort), symbol("="), term({sort}), rest, [=, this] {
    const bool array = sort == Sort::array;
    const program::Node let{
        array ? Kind::alet : Kind::let, nullptr, array ? "Alet" : "Let", {}, tokens_.span_from(start)};
    tree_.close_scope(sort, let, 2);
  });
}

Parser::Task Parser::binder(Sort sort) {
  return [this, sort] {
    then([this, start = tokens_.position()] { tree_.add_binder(tokens_.text_from(start)); });
    pattern(sort);
  };
}

void Parser::pattern(Sort sort) {
  using Form = program::Pattern::Form;
  const Token& token = tokens_.peek();
  const bool array = sort == Sort::array;
  if (token.type == (array ? Token::Type::array_variable : Token::Type::scalar_variable)) {
    tree_.add_variable_pattern(tokens_.take().text);
  } else if (tokens_.accept("_")) {
    tree_.add_pattern(Form::wildcard);
  } else if (token.type == Token::Type::tuple) {
    tree_.add_pattern(Form::unit);
    pattern_parts(sort, parse_integer(tokens_.take().text.substr(1)).value_or(SIZE_MAX));
  } else if (!tokens_.accept("(")) {
    tokens_.expected(array ? "a pattern of array variables (a0, a1, …)"
                           : "a pattern of scalar variables (x0, x1, …)");
  } else if (tokens_.accept(")")) {
    tree_.add_pattern(Form::unit);
  } else {
    then([=, this] { pattern(sort); }, [=, this] { pattern_parts(sort, tokens_.accept(",") ? 1 : 0); },
         symbol(")"));
  }
}

/// Pairs each of the next `parts` patterns with all that came before it.
void Parser::pattern_parts(Sort sort, std::size_t parts) {
  if (parts == 0) return;
  then([=, this] { pattern(sort); },
       [=, this] {
         tree_.add_pattern(program::Pattern::Form::pair);
         pattern_parts(sort, parts - 1);
       });
}

void Parser::variable(Sort sort) {
  const Token& token = tokens_.peek();
  if (!tree_.add_variable(sort, token.text, token.span)) {
    const bool last = tokens_.peek(1).type == Token::Type::end;
    tokens_.fail("expected a variable that is in scope, but nothing binds " + excerpt(token.text) +
                 (last ? "; is the text truncated?" : "; is the start of the program missing?"));
  }
  tokens_.take();
}

}  // namespace spent::formats::accelerate
