#pragma once

#include <spent/document.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace spent {

namespace program {
class Program;
}

/// What a caller wants the seven categories of node to be called: CSS classes or colours, say.
struct CategoryNames {
  std::string acc = "acc";
  std::string fun = "fun";
  std::string exp = "exp";
  std::string tuple = "tuple";
  std::string array = "array";
  std::string boundary = "boundary";
  std::string primfun = "primfun";
};

/// A node, as a fold meets it. Its views last as long as the tree and the fold's CategoryNames.
struct ProgramNode {
  std::string_view category;  ///< One of the fold's CategoryNames.
  std::string_view label;     ///< "Fold", "Var 0", "PrimAdd".
  /// What the label leaves out, or nothing: a binder's pattern, a variable's name, a type, a hash.
  std::string_view detail;
  std::uint32_t line = 0;  ///< Where its text starts, from 1.
  std::uint32_t column = 0;
  std::size_t depth = 0;  ///< The root's is 0.
  std::size_t id = 0;     ///< Different for each node of a program.
};

/// An array program as a labelled tree. Copies share it.
class ProgramTree {
 public:
  /// Throws Error unless the document holds a program.
  explicit ProgramTree(const Document& document);

  /// Reduces the tree to one value, from left to right and children first: `leaf(node)` for a node without
  /// children, and `combine(node, results)` for any other, with a std::vector of its children's results.
  /// Results are moved, never copied, and the tree may be of any depth.
  template <class Leaf, class Combine>
  auto fold(Leaf leaf, Combine combine, const CategoryNames& names = {}) const {
    using Result = std::decay_t<std::invoke_result_t<Leaf&, const ProgramNode&>>;
    std::vector<Result> pending;
    visit(names, [&](const ProgramNode& node, std::size_t children) {
      if (children == 0) return pending.push_back(leaf(node));
      const auto first = pending.end() - static_cast<std::ptrdiff_t>(children);
      std::vector<Result> results(std::make_move_iterator(first), std::make_move_iterator(pending.end()));
      for (; children > 0; --children) pending.pop_back();
      pending.push_back(combine(node, std::move(results)));
    });
    return Result(std::move(pending.back()));
  }

 private:
  friend class program::Program;
  using Visitor = std::function<void(const ProgramNode& node, std::size_t children)>;

  explicit ProgramTree(std::shared_ptr<const program::Program> shared) : program_(std::move(shared)) {}
  void visit(const CategoryNames& names, const Visitor& visitor) const;

  std::shared_ptr<const program::Program> program_;
};

}  // namespace spent
