#include "program/program.h"

#include <algorithm>
#include <array>
#include <map>

namespace spent {
namespace program {
namespace {

Tally most_frequent_first(const std::map<std::string_view, std::size_t>& counts) {
  Tally tally(counts.begin(), counts.end());
  std::stable_sort(tally.begin(), tally.end(), [](auto& a, auto& b) { return a.second > b.second; });
  return tally;
}

}  // namespace

std::string_view Program::text(NodeId node) const {
  const Span& span = nodes_[node].span;
  return text().substr(span.begin, span.end - span.begin);
}

std::span<const NodeId> Program::children(NodeId node) const {
  return std::span(children_).subspan(child_starts_[node], child_starts_[node + 1] - child_starts_[node]);
}

NodeId Program::add(const Node& node, std::span<const NodeId> children) {
  nodes_.push_back(node);
  children_.insert(children_.end(), children.begin(), children.end());
  child_starts_.push_back(static_cast<std::uint32_t>(children_.size()));
  return root();
}

VariableId Program::sole_variable(PatternId pattern) const {
  const Pattern& whole = patterns[pattern];
  const bool single = whole.form == Pattern::Form::pair && patterns[whole.left].form == Pattern::Form::unit;
  return single ? patterns[whole.right].variable : whole.variable;
}

Counts count_words(const Program& program) {
  std::map<std::string_view, std::size_t> operations;
  std::map<std::string_view, std::size_t> primitives;
  for (std::size_t index = 0; index < program.size(); ++index) {
    const Node& node = program[NodeId(index)];
    if (node.word == nullptr) continue;
    if (is_array_operation(node.kind)) ++operations[node.word->spelling];
    if (node.kind == Kind::primfun) ++primitives[node.word->spelling];
  }
  return {most_frequent_first(operations), most_frequent_first(primitives)};
}

std::size_t total_of(const Tally& tally) {
  std::size_t total = 0;
  for (const auto& [word, count] : tally) total += count;
  return total;
}

}  // namespace program

void ProgramTree::visit(const CategoryNames& names, const Visitor& visitor) const {
  const std::array<std::string_view, 7> categories{names.acc,   names.fun,      names.exp,    names.tuple,
                                                   names.array, names.boundary, names.primfun};
  struct Open {
    program::NodeId id;
    std::uint32_t done = 0;
  };
  std::vector<Open> path{{program_->root()}};
  while (!path.empty()) {
    const program::NodeId id = path.back().id;
    const auto children = program_->children(id);
    if (path.back().done < children.size()) {
      path.push_back({children[path.back().done++]});
      continue;
    }
    path.pop_back();
    const program::Node& node = (*program_)[id];
    const std::string_view category = categories[static_cast<std::size_t>(category_of(node.kind))];
    visitor({category, node.label, node.detail, node.span.line, node.span.column, path.size(), id},
            children.size());
  }
}

}  // namespace spent
