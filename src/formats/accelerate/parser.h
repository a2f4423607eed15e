#pragma once

#include <functional>
#include <string>
#include <vector>

#include "formats/accelerate/tokens.h"
#include "formats/accelerate/tree_builder.h"

namespace spent::formats::accelerate {

/// Reads every dialect by arity, from the top down. A rule never calls the rules for its parts: it lists
/// them with then(), so the depth of a program costs heap and not stack. Each term leaves one node on the
/// builder's stack.
class Parser {
 public:
  Parser(Tokens& tokens, program::Program& program) : tokens_(tokens), program_(program), tree_(program) {}

  /// Reads one program and stops at the token after it. Throws Error.
  void parse();

 private:
  using Task = std::function<void()>;
  using Kind = program::Kind;

  /// Where a term stands.
  struct Place {
    Sort sort = Sort::scalar;
    std::uint8_t level = program::level::kLoosest;  ///< Operators that are looser end the term.
    std::uint32_t margin = 0;                       ///< So does a line that starts at or left of this column.

    Place at(int new_level) const { return {sort, static_cast<std::uint8_t>(new_level), margin}; }
    Place of(Sort new_sort) const { return {new_sort, program::level::kLoosest, margin}; }
  };

  /// Runs these next, in order, before anything that was listed earlier.
  template <class... Tasks>
  void then(Task first, Tasks... rest) {
    if constexpr (sizeof...(rest) > 0) then(std::move(rest)...);
    tasks_.push_back(std::move(first));
  }
  Task term(Place place);
  Task operand(Place place);
  Task symbol(const char* spelling);
  Task node(Kind kind, const char* label, Position start, std::uint32_t children);
  Task node(const program::Word& word, Position start, std::uint32_t children, std::string_view detail = {});

  // parser.cpp: the forms that arrays and scalars share.
  void shared_operand(Place place);
  void group(Sort sort, Position start, std::uint32_t parts);
  void tuple(Place place, Position start, std::size_t parts, std::size_t done);
  void projection(Sort sort, Position start, std::string_view number);
  void if_then_else(Place place);
  void branches(Place place, Position start);
  void application(Place place);
  void argument(char letter, Place place, bool last);
  void bracketed_function(Sort sort);

  // parser_binders.cpp
  void lambda(Sort sort, Position start);
  void binding(Place place, Position start);
  Task binder(Sort sort);
  void pattern(Sort sort);
  void pattern_parts(Sort sort, std::size_t parts);
  void variable(Sort sort);

  // parser_arrays.cpp
  void array_term(Place place);
  void array_operand(Place place);
  bool slices_array_first() const;
  void literals();
  void literal();
  void boundary();

  // parser_scalars.cpp
  void scalar_operand(Place place);
  void operators(Place place, Position start);
  void operand_or_shape(Place place);
  void indexing(Place place);
  void primitive(const program::Word& word, Place place, Position start);
  void vector(Position start, std::uint32_t parts);
  void arms(Position start, std::uint32_t column, std::string tags, std::uint32_t done);
  bool at_scalar_operand() const;

  Tokens& tokens_;
  program::Program& program_;
  TreeBuilder tree_;
  std::vector<Task> tasks_;
};

}  // namespace spent::formats::accelerate
