#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <string_view>
#include <vector>

#include "program/program.h"

namespace spent::formats::accelerate {

/// Arrays and scalars have the same forms (let, if, tuples, functions), told apart by where they stand.
enum class Sort : std::uint8_t { array, scalar };

/// The variables of one sort that are in scope. Names are reused, so the innermost binding counts.
class Scope {
 public:
  struct Found {
    program::VariableId variable;  ///< Invalid if the name is not bound.
    std::size_t index = 0;         ///< De Bruijn's: 0 is the innermost variable.
  };

  void push(std::string_view name, program::VariableId variable);
  void pop(std::size_t count);
  Found find(std::string_view name) const;

 private:
  struct Entry {
    std::string_view name;
    program::VariableId variable;
    std::size_t shadowed = 0;
  };

  std::vector<Entry> entries_;
  absl::flat_hash_map<std::string_view, std::size_t> innermost_;  ///< From 1; 0 once out of scope.
};

/// Builds a program from the bottom up: a new node takes its children from the top of a stack.
class TreeBuilder {
 public:
  explicit TreeBuilder(program::Program& program) : program_(program) {}

  /// Copies the node's label and detail.
  void add(program::Node node, std::size_t children);
  void add_word(const program::Word& word, program::Span span, std::size_t children,
                std::string_view detail = {});
  void add_tuple(Sort sort, program::Span span, std::size_t parts);
  /// Applies the primitive that was added before its `operands`.
  void add_application(program::Span span, std::size_t operands);
  /// False if no such variable is in scope.
  bool add_variable(Sort sort, std::string_view name, program::Span span);
  void swap_last_two();

  // Patterns have a stack of their own.
  void add_pattern(program::Pattern::Form form);
  void add_variable_pattern(std::string_view name);
  /// Takes the pattern just made, which waits for open_scope().
  void add_binder(std::string_view text);
  /// With `bound`, the last node is what the last binder's pattern stands for.
  void open_scope(Sort sort, bool bound);
  /// Adds the node for the last binder, and ends its scope.
  void close_scope(Sort sort, program::Node node, std::size_t children);

 private:
  struct Binder {
    program::PatternId pattern;
    std::string_view text;
    std::size_t first_variable = 0;
    std::size_t variables = 0;
  };

  Scope& scope(Sort sort) { return scopes_[static_cast<std::size_t>(sort)]; }
  void push(const program::Node& node, std::size_t children);

  program::Program& program_;
  std::vector<program::NodeId> nodes_;
  std::vector<program::PatternId> patterns_;
  std::vector<Binder> binders_;
  std::size_t bound_variables_ = 0;
  std::array<Scope, 2> scopes_;
};

}  // namespace spent::formats::accelerate
