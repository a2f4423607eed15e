#pragma once

#include <cstdint>
#include <string_view>

/// The constructors of Accelerate's language, and the words that its printers use for them.
namespace spent::program {

enum class Category : std::uint8_t { acc, fun, exp, tuple, array, boundary, primfun };

/// What a node does, as far as any query cares.
enum class Kind : std::uint8_t {
  // Array computations.
  kernel,
  use,
  view,  ///< `unit` and `reshape`, which run no kernel.
  delayed,
  awhile,
  atrace,
  aforeign,
  alet,
  avar,
  apply,
  acond,
  atuple,
  apair,
  anil,
  aprj,
  // Functions.
  alam,
  abody,
  lam,
  body,
  // Scalar expressions.
  form,  ///< A name and its arguments, such as `toIndex`.
  shape,
  index,
  index_cons,
  loop,
  foreign,
  let,
  var,
  constant,
  primapp,
  cond,
  cases,
  tuple,
  pair,
  nil,
  prj,
  // The parts of a tuple.
  nil_tuple,
  snoc_tuple,
  // Literals.
  arrays,
  array,

  boundary,
  primfun,
};

Category category_of(Kind kind);
constexpr bool is_array_operation(Kind kind) { return kind <= Kind::aforeign; }

/// How tightly things bind: an infix Word has one of these levels or one between them.
namespace level {
constexpr std::uint8_t kLoosest = 0;
constexpr std::uint8_t kShape = 1;
constexpr std::uint8_t kComparison = 4;
constexpr std::uint8_t kSum = 6;
constexpr std::uint8_t kProjection = 8;
constexpr std::uint8_t kIndex = 9;
constexpr std::uint8_t kApplication = 10;
constexpr std::uint8_t kAtom = 11;
}  // namespace level

struct Word {
  std::string_view spelling;
  std::string_view label;
  Kind kind = Kind::form;
  /// A letter for each: Array, Expression, scalar Function, array function (G), Boundary, Literal, and
  /// for text that makes no node, foreign Name, String and Type.
  std::string_view arguments;
  std::uint8_t level = level::kApplication;
  bool groups_right = false;
  bool old = false;  ///< Printed only before release 1.3.

  bool infix() const { return level < level::kApplication; }
};

/// Null if there is no such word.
const Word* find_word(std::string_view spelling);

}  // namespace spent::program
