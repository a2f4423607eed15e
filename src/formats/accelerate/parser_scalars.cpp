#include "formats/accelerate/parser.h"

namespace spent::formats::accelerate {
namespace {

namespace level = program::level;

bool is_infix_primitive(const Token& token) {
  return token.word != nullptr && token.word->kind == program::Kind::primfun && token.word->infix();
}

bool is_indexing(const Token& token) {
  return token.word != nullptr && token.word->kind == program::Kind::index;
}

bool is_scalar_name(const Token& token) {
  if (token.word == nullptr || token.word->infix()) return false;
  const program::Category category = category_of(token.word->kind);
  return category == program::Category::exp || category == program::Category::primfun;
}

}  // namespace

void Parser::scalar_operand(Place place) {
  const Position start = tokens_.position();
  const Token& token = tokens_.peek();
  if (token.type == Token::Type::array_variable ||
      (token.is("(") && is_indexing(tokens_[tokens_.after(start)]))) {
    indexing(place);
  } else if (token.type == Token::Type::constant) {
    tree_.add({Kind::constant, nullptr, std::string("Const ").append(token.text), {}, tokens_.take().span},
              0);
  } else if (token.is("(") && is_infix_primitive(tokens_.peek(1)) && tokens_.peek(2).is(")")) {
    tokens_.take();
    const Token& sign = tokens_.take();
    tokens_.take();
    tree_.add_word(*sign.word, sign.span, 0);
    then(operand(place), [=, this] { tree_.add_application(tokens_.span_from(start), 1); });
  } else if (tokens_.accept("-")) {
    tree_.add({.kind = Kind::primfun, .label = "PrimNeg", .span = token.span}, 0);
    then(term(place.at(std::max<int>(place.level, level::kSum + 1))),
         [=, this] { tree_.add_application(tokens_.span_from(start), 1); });
  } else if (tokens_.accept("<")) {
    vector(start, 0);
  } else if (tokens_.accept("case")) {
    then(term({Sort::scalar}), symbol("of"),
         [=, this] { arms(start, tokens_.accept("{") ? 0 : tokens_.peek().span.column, {}, 0); });
  } else if (!is_scalar_name(token)) {
    shared_operand(place);
  } else if (token.word->kind == Kind::primfun) {
    primitive(*token.word, place.of(Sort::scalar), start);
  } else {
    application(place);
  }
}

/// Extends the term that began at `start` for as long as an operator follows that its place allows.
void Parser::operators(Place place, Position start) {
  const Token& token = tokens_.peek();
  if (token.starts_line && token.span.column <= place.margin) return;
  const auto more = [=, this] { operators(place, start); };
  if (token.is("?") && place.level <= level::kShape + 1) {
    // Only the old "c ? (t,e)" can stand bare in a shape.
    const bool old =
        tokens_[tokens_.position() + 1].is("(") && tokens_.dialect() == program::Dialect::before_1_3;
    if (place.level != level::kLoosest && !old) return;
    tokens_.take();
    then([=, this] { branches(place, start); }, more);
  } else if (token.is("#") && place.level <= level::kProjection) {
    tokens_.take();
    if (tokens_.peek().type != Token::Type::constant) tokens_.expected("the number of a component");
    projection(Sort::scalar, start, tokens_.take().text);
    then(more);
  } else if (token.is(":.") && place.level <= level::kShape) {
    then(term(place.at(level::kShape + 1)), node(*tokens_.take().word, start, 2), more);
  } else if (is_infix_primitive(token) && place.level <= token.word->level) {
    tree_.add_word(*token.word, tokens_.take().span, 0);
    tree_.swap_last_two();
    then(term(place.at(token.word->level + (token.word->groups_right ? 0 : 1))), [=, this] {
      tree_.add_application(tokens_.span_from(start), 2);
      more();
    });
  }
}

/// Old printers leave shapes bare, as in "replicate Z :. 2 :. All a0".
void Parser::operand_or_shape(Place place) {
  then(operand(place), [=, this, start = tokens_.position()] {
    if (tokens_.peek().is(":.")) operators(place.at(level::kShape), start);
  });
}

void Parser::indexing(Place place) {
  then(operand({Sort::array}), [=, this, start = tokens_.position()] {
    if (!is_indexing(tokens_.peek())) tokens_.expected("\"!\" or \"!!\" after an array in scalar code");
    then(node(*tokens_.take().word, start, 2));
    // In "Z :. a0 ! x0 :. 1" the shape goes on outside the index.
    const Place index = place.at(level::kApplication);
    place.level == level::kLoosest ? operand_or_shape(index) : then(operand(index));
  });
}

/// A named primitive: "abs a", "min a b", "min (a,b)" before release 1.1, or "min pair".
void Parser::primitive(const program::Word& word, Place place, Position start) {
  tree_.add_word(word, tokens_.take().span, 0);
  const auto apply = [=, this](std::size_t operands) -> Task {
    return [=, this] { tree_.add_application(tokens_.span_from(start), operands); };
  };
  if (word.arguments.size() == 1) return then(operand(place), apply(1));
  if (tokens_.at_pair()) {
    return then(symbol("("), term({Sort::scalar}), symbol(","), term({Sort::scalar}), symbol(")"), apply(2));
  }
  const bool may_be_pair = tokens_.peek().type != Token::Type::constant;
  then(operand(place), [=, this] {
    if (may_be_pair && !at_scalar_operand()) return then(apply(1));
    then(operand(place), apply(2));
  });
}

bool Parser::at_scalar_operand() const {
  const Token& token = tokens_.peek();
  if (tokens_.at_binding() || tokens_.peek(1).is("->")) return false;
  if (token.type == Token::Type::word) return !token.word->infix();
  if (token.type != Token::Type::symbol) return token.type != Token::Type::end;
  return token.is("(") || token.is("if") || token.is("case") || token.is("let");
}

/// The rest of "<a, b>": a constant, or in release 1.2 also a tuple.
void Parser::vector(Position start, std::uint32_t parts) {
  std::size_t ahead = 0;
  while (parts == 0 && tokens_.peek(ahead).type == Token::Type::constant && tokens_.peek(ahead + 1).is(","))
    ahead += 2;
  if (parts == 0 && tokens_.peek(ahead).type == Token::Type::constant && tokens_.peek(ahead + 1).is(">")) {
    for (ahead += 2; ahead > 0; --ahead) tokens_.take();
    return tree_.add(
        {Kind::constant, nullptr, "Const " + tokens_.text_from(start), {}, tokens_.span_from(start)}, 0);
  }
  then(term({Sort::scalar, level::kComparison + 1}), [=, this] {
    if (tokens_.accept(",")) return vector(start, parts + 1);
    tokens_.expect(">");
    tree_.add_tuple(Sort::scalar, tokens_.span_from(start), parts + 1);
  });
}

/// Reads an arm of a case, and any after it. They stand in `column`, or in braces if that is 0.
void Parser::arms(Position start, std::uint32_t column, std::string tags, std::uint32_t done) {
  const auto is_tag = [](const Token& token) { return token.type == Token::Type::constant || token.is("_"); };
  if (!is_tag(tokens_.peek())) tokens_.expected("the tag of a case, or \"_\"");
  tags.append(done == 0 ? "" : " | ").append(tokens_.take().text);
  then(symbol("->"), term({Sort::scalar, level::kLoosest, column}),
       [=, this, tags = std::move(tags)]() mutable {
         const Token& next = tokens_.peek();
         const bool in_column = is_tag(next) && tokens_.peek(1).is("->") && next.span.column >= column;
         if (column == 0 ? tokens_.accept(";") : in_column)
           return arms(start, column, std::move(tags), done + 1);
         if (column == 0) tokens_.expect("}");
         tree_.add({Kind::cases, nullptr, "Case", tags, tokens_.span_from(start)}, done + 2);
       });
}

}  // namespace spent::formats::accelerate
