#include "formats/accelerate/tree_builder.h"

#include <utility>

namespace spent::formats::accelerate {

using program::Kind;

void Scope::push(std::string_view name, program::VariableId variable) {
  entries_.push_back({name, variable, std::exchange(innermost_[name], entries_.size() + 1)});
}

void Scope::pop(std::size_t count) {
  for (; count > 0; --count) {
    innermost_[entries_.back().name] = entries_.back().shadowed;
    entries_.pop_back();
  }
}

Scope::Found Scope::find(std::string_view name) const {
  const auto found = innermost_.find(name);
  if (found == innermost_.end() || found->second == 0) return {};
  return {entries_[found->second - 1].variable, entries_.size() - found->second};
}

void TreeBuilder::push(const program::Node& node, std::size_t children) {
  const program::NodeId id = program_.add(node, std::span(nodes_).last(children));
  nodes_.resize(nodes_.size() - children);
  nodes_.push_back(id);
}

void TreeBuilder::add(program::Node node, std::size_t children) {
  node.label = program_.store(node.label);
  if (!node.detail.empty()) node.detail = program_.store(node.detail);
  push(node, children);
}

void TreeBuilder::add_word(const program::Word& word, program::Span span, std::size_t children,
                           std::string_view detail) {
  push({word.kind, &word, word.label, detail, span}, children);
}

void TreeBuilder::add_tuple(Sort sort, program::Span span, std::size_t parts) {
  const bool array = sort == Sort::array;
  program::Span so_far = span;
  so_far.end = so_far.begin;
  program::NodeId chain =
      program_.add({.kind = Kind::nil_tuple, .label = array ? "NilAtup" : "NilTup", .span = so_far}, {});
  for (const program::NodeId part : std::span(nodes_).last(parts)) {
    so_far.end = program_[part].span.end;
    chain = program_.add({.kind = Kind::snoc_tuple, .label = array ? "SnocAtup" : "SnocTup", .span = so_far},
                         std::array{chain, part});
  }
  nodes_.resize(nodes_.size() - parts);
  nodes_.push_back(chain);
  push({.kind = array ? Kind::atuple : Kind::tuple, .label = array ? "Atuple" : "Tuple", .span = span}, 1);
}

void TreeBuilder::add_application(program::Span span, std::size_t operands) {
  if (operands > 1) add_tuple(Sort::scalar, span, operands);
  push({.kind = Kind::primapp, .label = "PrimApp", .span = span}, 2);
}

bool TreeBuilder::add_variable(Sort sort, std::string_view name, program::Span span) {
  const auto [variable, index] = scope(sort).find(name);
  if (!variable.valid()) return false;
  ++program_.variables[variable].uses;
  const bool array = sort == Sort::array;
  const std::string_view label = program_.store((array ? "Avar " : "Var ") + std::to_string(index));
  push({.kind = array ? Kind::avar : Kind::var,
        .label = label,
        .detail = name,
        .span = span,
        .variable = variable},
       0);
  return true;
}

void TreeBuilder::swap_last_two() { std::swap(nodes_.back(), nodes_[nodes_.size() - 2]); }

void TreeBuilder::add_pattern(program::Pattern::Form form) {
  program::Pattern pattern{form};
  if (form == program::Pattern::Form::pair) {
    pattern.right = patterns_.back();
    pattern.left = patterns_[patterns_.size() - 2];
    patterns_.resize(patterns_.size() - 2);
  }
  patterns_.emplace_back(program_.patterns.size());
  program_.patterns.push_back(pattern);
}

void TreeBuilder::add_variable_pattern(std::string_view name) {
  add_pattern(program::Pattern::Form::variable);
  program_.patterns.back().variable = program::VariableId(program_.variables.size());
  program_.variables.push_back({name});
}

void TreeBuilder::add_binder(std::string_view text) {
  const std::size_t first = std::exchange(bound_variables_, program_.variables.size());
  binders_.push_back({patterns_.back(), program_.store(text), first, bound_variables_ - first});
  patterns_.pop_back();
}

void TreeBuilder::open_scope(Sort sort, bool bound) {
  const Binder& binder = binders_.back();
  for (std::size_t index = 0; index < binder.variables; ++index) {
    const program::VariableId variable(binder.first_variable + index);
    scope(sort).push(program_.variables[variable].name, variable);
  }
  const program::VariableId sole = program_.sole_variable(binder.pattern);
  if (bound && sole.valid()) program_.variables[sole].bound = nodes_.back();
}

void TreeBuilder::close_scope(Sort sort, program::Node node, std::size_t children) {
  node.pattern = binders_.back().pattern;
  node.detail = binders_.back().text;
  scope(sort).pop(binders_.back().variables);
  binders_.pop_back();
  push(node, children);
}

}  // namespace spent::formats::accelerate
