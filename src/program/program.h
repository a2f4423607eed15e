#pragma once

#include <spent/program.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.h"
#include "base/string_pool.h"
#include "program/kernel_times.h"
#include "program/vocabulary.h"

namespace spent::program {

using NodeId = Id<struct NodeTag>;
using PatternId = Id<struct PatternTag>;
using VariableId = Id<struct VariableTag>;

/// A stretch of the program's text, in bytes, and the line and column of the file at which it starts.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Node {
  Kind kind = Kind::constant;
  const Word* word = nullptr;  ///< Null for what has no name in the text, as `let` and prefix minus.
  std::string_view label;
  std::string_view detail;  ///< As ProgramNode's. That of an array operation is its hash.
  Span span;
  PatternId pattern;    ///< What a let or a lambda binds.
  VariableId variable;  ///< What a variable refers to.
};

/// Tuples are pairs nested to the left, from a unit: `T2 a b` is `(((), a), b)`.
struct Pattern {
  enum class Form : std::uint8_t { wildcard, unit, variable, pair };
  Form form = Form::wildcard;
  VariableId variable;
  PatternId left;
  PatternId right;
};

/// One for each binding, however often its name is reused.
struct Variable {
  std::string_view name;
  NodeId bound;  ///< What it stands for, if a let binds nothing else with it.
  std::uint32_t uses = 0;
};

enum class Dialect : std::uint8_t { unknown, before_1_3, since_1_3 };

/// A labelled tree over the text that it was read from. Nodes and patterns come after their children, and
/// the last node is the root. It must be owned by a std::shared_ptr.
class Program : public std::enable_shared_from_this<Program> {
 public:
  explicit Program(std::string text) : text_(std::move(text)) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// The whole input, as UTF-8 without colour codes or carriage returns.
  std::string_view text() const { return text_; }
  std::string_view text(NodeId node) const;

  std::size_t size() const { return nodes_.size(); }
  NodeId root() const { return NodeId(size() - 1); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  std::span<const NodeId> children(NodeId node) const;
  ProgramTree tree() const { return ProgramTree(shared_from_this()); }

  /// The node's label and detail must last as long as the program: see store().
  NodeId add(const Node& node, std::span<const NodeId> children);
  std::string_view store(std::string_view text) { return strings_[strings_.intern(text)]; }

  /// The variable that is all of a pattern, as in `x0` and `T1 x0`; else none.
  VariableId sole_variable(PatternId pattern) const;

  std::vector<Pattern> patterns;
  std::vector<Variable> variables;
  Dialect dialect = Dialect::unknown;
  /// From log lines in the same file.
  KernelTimes kernel_times;

 private:
  std::string text_;
  StringPool strings_;
  std::vector<Node> nodes_;
  std::vector<NodeId> children_;
  std::vector<std::uint32_t> child_starts_{0};
};

/// How often each word occurs, the most frequent first.
using Tally = std::vector<std::pair<std::string_view, std::size_t>>;
struct Counts {
  Tally array_operations;
  Tally primitives;
};
Counts count_words(const Program& program);
std::size_t total_of(const Tally& tally);

}  // namespace spent::program
