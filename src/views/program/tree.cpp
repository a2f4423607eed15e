#include "views/program/tree.h"

#include <list>
#include <vector>

#include "base/text.h"
#include "base/units.h"
#include "views/program/dot.h"

namespace spent::views {
namespace {

struct Shown {
  ProgramNode node;
  std::size_t children = 0;
  std::size_t hidden = 0;  ///< The nodes under it that are beyond the depth.
  std::size_t extent = 1;  ///< It and the nodes that are shown under it.
  bool last = true;        ///< Of its parent's children.
};

struct Subtree {
  std::list<Shown> shown;  ///< Parents first. Lists are joined in constant time, so the fold is linear.
  std::size_t size = 1;
};

/// The result refers to `names`.
std::list<Shown> parents_first(const ProgramTree& tree, std::size_t depth, const CategoryNames& names) {
  const auto leaf = [](const ProgramNode& node) { return Subtree{{{node}}}; };
  const auto combine = [&](const ProgramNode& node, std::vector<Subtree> children) {
    Subtree whole = leaf(node);
    const bool cut = depth != 0 && node.depth + 1 >= depth;
    for (Subtree& child : children) {
      whole.size += child.size;
      child.shown.front().last = &child == &children.back();
      if (!cut) whole.shown.splice(whole.shown.end(), child.shown);
    }
    whole.shown.front().children = cut ? 0 : children.size();
    whole.shown.front().hidden = cut ? whole.size - 1 : 0;
    whole.shown.front().extent = whole.shown.size();
    return whole;
  };
  return tree.fold(leaf, combine, names).shown;
}

/// A hash is known by its first digits.
std::string short_detail(const ProgramNode& node) {
  constexpr std::size_t kHashDigits = 64;
  const bool hash = node.detail.size() == kHashDigits &&
                    node.detail.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return hash ? std::string(node.detail.substr(0, 8)) + "…" : elide_end(visible(node.detail), 70);
}

Style style_of(std::string_view category) {
  if (category == "acc") return Style::accent;
  if (category == "primfun") return Style::good;
  if (category == "fun" || category == "tuple") return Style::dim;
  return category == "exp" ? Style::plain : Style::warning;
}

void begin_node(JsonWriter& json, const ProgramNode& node) {
  json.begin_object().key("category").text(node.category).key("label").text(node.label);
  if (!node.detail.empty()) json.key("detail").text(node.detail);
}

/// Writes the subtree at `next`. Those that start too deep are added to `deferred`, and passed over.
void write_nested(JsonWriter& json, const std::vector<Shown>& nodes, std::size_t next,
                  std::vector<std::size_t>& deferred) {
  // Python's reader, for one, gives up on JSON that nests 1,000 deep, and a node takes two levels.
  constexpr std::size_t kDeepest = 400;
  std::vector<std::size_t> children_left;
  do {
    const Shown& shown = nodes[next];
    if (!children_left.empty()) --children_left.back();
    begin_node(json, shown.node);
    const bool defer = children_left.size() == kDeepest && shown.children > 0;
    if (defer) {
      json.member("subtree", deferred.size());
      deferred.push_back(next);
    }
    if (shown.hidden != 0) json.member("hidden", shown.hidden);
    json.key("children").begin_array();
    children_left.push_back(defer ? 0 : shown.children);
    next += defer ? shown.extent : 1;
    for (; !children_left.empty() && children_left.back() == 0; children_left.pop_back())
      json.end_array().end_object();
  } while (!children_left.empty());
}

}  // namespace

void print_program_tree(Output& out, const Terminal& terminal, const ProgramTree& tree, std::size_t depth) {
  // Lets nest as deep as a program is long, so the lines start again at the left every so many levels.
  constexpr std::size_t kLevels = 32;
  const CategoryNames names;
  std::vector<bool> ended;
  for (const Shown& shown : parents_first(tree, depth, names)) {
    const std::size_t level = shown.node.depth;
    ended.resize(level);
    if (level > 0) ended.back() = shown.last;
    const std::size_t skipped = level == 0 ? 0 : (level - 1) / kLevels * kLevels;
    std::string lines = skipped == 0 ? "" : fmt::format("+{} ", skipped);
    for (std::size_t above = skipped; above + 1 < level; ++above) lines += ended[above] ? "  " : "│ ";
    if (level > 0) lines += shown.last ? "└ " : "├ ";
    std::string note = short_detail(shown.node);
    if (shown.hidden != 0) note += (note.empty() ? "(" : " (") + count_of(shown.hidden, "node") + " below)";
    out.write(terminal.paint(Style::dim, lines));
    out.write(terminal.paint(style_of(shown.node.category), visible(shown.node.label)));
    if (!note.empty()) out.write("  " + terminal.paint(Style::dim, note));
    out.put('\n');
  }
}

void write_program_tree(JsonWriter& json, const ProgramTree& tree, std::size_t depth) {
  const CategoryNames names;
  const std::list<Shown> list = parents_first(tree, depth, names);
  const std::vector<Shown> nodes(list.begin(), list.end());
  std::vector<std::size_t> deferred;
  write_nested(json.key("tree"), nodes, 0, deferred);
  json.key("subtrees").begin_array();
  for (std::size_t index = 0; index < deferred.size(); ++index)
    write_nested(json, nodes, deferred[index], deferred);
  json.end_array();
}

void write_program_tree_dot(Output& out, const ProgramTree& tree, std::size_t depth) {
  const CategoryNames fills{.acc = "#ffd9d2",
                            .fun = "#ffe7bd",
                            .exp = "#d6e6ff",
                            .tuple = "#d9f0d6",
                            .array = "#e6dbff",
                            .boundary = "#cdf0ee",
                            .primfun = "#fbd7f0"};
  out.print("digraph program {{\n  ordering=out\n  node [{}]\n  edge [arrowhead=none, color=\"#7a808a\"]\n",
            kDotNodeStyle);
  std::vector<std::size_t> path;
  for (const Shown& shown : parents_first(tree, depth, fills)) {
    std::vector<std::string> lines{std::string(shown.node.label), short_detail(shown.node)};
    if (shown.hidden != 0) lines.push_back(count_of(shown.hidden, "node") + " below");
    out.print("  n{} [label={}, fillcolor=\"{}\"]\n", shown.node.id, dot_label(lines), shown.node.category);
    path.resize(shown.node.depth);
    if (!path.empty()) out.print("  n{} -> n{}\n", path.back(), shown.node.id);
    path.push_back(shown.node.id);
  }
  out.write("}\n");
}

}  // namespace spent::views
