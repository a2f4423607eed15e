#include "program/short_code.h"

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"

namespace spent::program {
namespace {

/// Prints scalar code with less noise than Accelerate does: no T1, no let of what is used once, and a
/// function that only applies a primitive by its name. It stops when the line is full, and recurses no
/// deeper than kDeepest.
class LinePrinter {
 public:
  LinePrinter(const Program& program, const Flow& flow) : program_(program), flow_(flow) {}

  /// The arguments of an array operation that are not arrays.
  std::string operation(NodeId id) && {
    const Node& node = program_[id];
    const auto arguments = program_.children(id);
    if (node.kind == Kind::atrace) put(node.detail);
    if (node.kind == Kind::aforeign) put(after_space(node.label));
    // The shape comes last here, since the function says more.
    const bool shaped = node.word != nullptr && node.word->arguments.starts_with("EF");
    for (std::size_t index = shaped ? 1 : 0; index < arguments.size(); ++index) {
      const Category category = category_of(program_[arguments[index]].kind);
      if (category == Category::acc || program_[arguments[index]].kind == Kind::alam) continue;
      const bool initial =
          category == Category::exp && index == 1 && program_[arguments[0]].kind == Kind::lam;
      part(initial ? "from " : "", arguments[index]);
    }
    if (shaped) part("over ", arguments[0]);
    return elide_end(text_, kWidth);
  }

  std::string scalar(NodeId id) && {
    part("", id);
    return elide_end(text_, kWidth);
  }

 private:
  static constexpr std::size_t kWidth = 120;
  static constexpr int kDeepest = 40;

  static std::string_view after_space(std::string_view label) { return label.substr(label.find(' ') + 1); }

  bool full() const { return text_.size() > 4 * kWidth; }  // A character has at most four bytes.
  void put(std::string_view text) {
    if (!full()) text_ += text;
  }
  NodeId child(NodeId id, std::size_t index) const { return program_.children(id)[index]; }

  void part(std::string_view prefix, NodeId id) {
    if (!text_.empty()) put(" · ");
    put(prefix);
    print(id, level::kLoosest);
  }

  bool is_inlined(VariableId id) const {
    return id.valid() && program_.variables[id].bound.valid() && program_.variables[id].uses == 1;
  }

  std::vector<NodeId> tuple_parts(NodeId tuple) const {
    std::vector<NodeId> parts;
    for (NodeId link = child(tuple, 0); program_[link].kind == Kind::snoc_tuple; link = child(link, 0)) {
      parts.push_back(child(link, 1));
    }
    return {parts.rbegin(), parts.rend()};
  }

  bool has_one_part(NodeId tuple) const {
    const NodeId last = child(tuple, 0);
    return program_[last].kind == Kind::snoc_tuple && program_[child(last, 0)].kind == Kind::nil_tuple;
  }

  /// The node that is printed for this one.
  NodeId simplified(NodeId id) const {
    for (;;) {
      const Node& node = program_[id];
      const bool needless_let = node.kind == Kind::let && (is_inlined(program_.sole_variable(node.pattern)) ||
                                                           program_[child(id, 0)].kind == Kind::nil);
      if (needless_let || node.kind == Kind::body) {
        id = program_.children(id).back();
      } else if (node.kind == Kind::var && is_inlined(node.variable)) {
        id = program_.variables[node.variable].bound;
      } else if (node.kind == Kind::tuple && has_one_part(id)) {
        id = child(child(id, 0), 1);
      } else {
        return id;
      }
    }
  }

  /// Those of a primitive's application.
  std::vector<NodeId> operands(NodeId id) const {
    const Word* word = program_[child(id, 0)].word;
    const NodeId argument = child(id, 1);
    if (word == nullptr || word->arguments.size() == 1 || program_[argument].kind != Kind::tuple)
      return {argument};
    return tuple_parts(argument);
  }

  int level_of(NodeId id) const {
    const Node& node = program_[id];
    switch (node.kind) {
      case Kind::let:
      case Kind::lam:
      case Kind::cond:
      case Kind::cases:
        return level::kLoosest;
      case Kind::constant:
        return node.label.starts_with("Const -") ? level::kSum : level::kAtom;
      case Kind::pair:
        return level::kAtom;
      case Kind::primapp: {
        const Word* word = program_[child(id, 0)].word;
        return word == nullptr ? level::kSum : operands(id).size() == 2 ? word->level : level::kApplication;
      }
      default:
        if (category_of(node.kind) == Category::acc || program_.children(id).empty()) return level::kAtom;
        return node.word != nullptr ? node.word->level : level::kApplication;
    }
  }

  void print(NodeId id, int context) {
    if (full()) return;
    if (depth_ == kDeepest) return put("…");
    id = simplified(id);
    const bool bracketed = level_of(id) < context;
    ++depth_;
    put(bracketed ? "(" : "");
    print_bare(id);
    put(bracketed ? ")" : "");
    --depth_;
  }

  void print_bare(NodeId id) {
    const Node& node = program_[id];
    const auto children = program_.children(id);
    if (category_of(node.kind) == Category::acc) return put(flow_.array_names[flow_.array_of_node[id]]);
    switch (node.kind) {
      case Kind::var:
        return put(node.detail);
      case Kind::constant:
        return put(after_space(node.label));
      case Kind::nil:
        return put("()");
      case Kind::lam:
        return function(id);
      case Kind::let:
        return let(id);
      case Kind::primapp:
        return primitive(program_[children[0]].word, operands(id));
      case Kind::cond:
        return sequence({"if ", " then ", " else "}, children);
      case Kind::pair:
        sequence({"(", ", "}, children);
        return put(")");
      case Kind::cases:
        return cases(node.detail, children);
      case Kind::tuple:
        return apply("T" + std::to_string(tuple_parts(id).size()), tuple_parts(id));
      case Kind::prj:
        return apply("#" + std::string(after_space(node.label)), children);
      case Kind::foreign:
        return apply(after_space(node.label), children);
      case Kind::array:
        put(after_space(node.label));
        put(" ");
        return put(node.detail);
      case Kind::arrays:
        return literals(children);
      default:
        if (node.word == nullptr)
          return children.empty() ? put(after_space(node.label)) : print(children[0], level::kLoosest);
        return node.word->infix() ? infix(*node.word, children) : apply(node.word->spelling, children);
    }
  }

  /// Each child after its separator, the last of which repeats.
  void sequence(std::initializer_list<std::string_view> separators, std::span<const NodeId> children) {
    for (std::size_t index = 0; index < children.size(); ++index) {
      put(separators.begin()[std::min(index, separators.size() - 1)]);
      print(children[index], level::kLoosest);
    }
  }

  void cases(std::string_view tags, std::span<const NodeId> children) {
    sequence({"case "}, children.first(1));
    for (std::size_t arm = 1; arm < children.size(); ++arm) {
      put(arm == 1 ? " of { " : "; ");
      put(trim(take_until(tags, '|')));
      sequence({" -> "}, children.subspan(arm, 1));
    }
    put(" }");
  }

  void literals(std::span<const NodeId> children) {
    const bool first = children.size() == 2 && program_.children(children[0]).empty();
    sequence({"", ", "}, children.subspan(first ? 1 : 0));
  }

  void apply(std::string_view name, std::span<const NodeId> arguments) {
    put(name);
    for (const NodeId argument : arguments) {
      put(" ");
      print(argument, level::kAtom);
    }
  }

  void infix(const Word& word, std::span<const NodeId> sides) {
    print(sides[0], word.level + (word.groups_right ? 1 : 0));
    put(" ");
    put(word.spelling);
    put(" ");
    print(sides[1], word.level + (word.groups_right ? 0 : 1));
  }

  static std::string as_function(const Word& word) {
    return word.infix() ? "(" + std::string(word.spelling) + ")" : std::string(word.spelling);
  }

  void primitive(const Word* word, const std::vector<NodeId>& arguments) {
    if (word == nullptr) {
      put("-");
      return print(arguments[0], level::kSum + 1);
    }
    word->infix() && arguments.size() == 2 ? infix(*word, arguments) : apply(as_function(*word), arguments);
  }

  void pattern(const Node& binder) {
    const VariableId sole = program_.sole_variable(binder.pattern);
    put(sole.valid() ? program_.variables[sole].name : binder.detail);
  }

  /// The primitive, if the function does nothing but pass it its parameters in order.
  const Word* only_primitive(const std::vector<NodeId>& parameters, NodeId body) const {
    if (program_[body].kind != Kind::primapp) return nullptr;
    const std::vector<NodeId> arguments = operands(body);
    const auto passed = [&](NodeId parameter, NodeId argument) {
      const VariableId variable = program_.patterns[program_[parameter].pattern].variable;
      return variable.valid() && program_[argument].variable == variable;
    };
    const bool all =
        std::equal(parameters.begin(), parameters.end(), arguments.begin(), arguments.end(), passed);
    return all ? program_[child(body, 0)].word : nullptr;
  }

  void function(NodeId id) {
    std::vector<NodeId> parameters;
    for (; program_[id].kind == Kind::lam; id = child(id, 0)) parameters.push_back(id);
    if (const Word* word = only_primitive(parameters, child(id, 0))) return put(as_function(*word));
    put("\\");
    for (const NodeId parameter : parameters) {
      pattern(program_[parameter]);
      put(" ");
    }
    put("-> ");
    print(id, level::kLoosest);
  }

  void let(NodeId id) {
    for (const char* before = "let "; program_[id].kind == Kind::let && !full(); before = "; ") {
      put(before);
      pattern(program_[id]);
      put(" = ");
      print(child(id, 0), level::kLoosest);
      id = simplified(child(id, 1));
    }
    put(" in ");
    print(id, level::kLoosest);
  }

  const Program& program_;
  const Flow& flow_;
  std::string text_;
  int depth_ = 0;
};

}  // namespace

std::string short_code(const Program& program, const Flow& flow, const Step& step) {
  switch (step.form) {
    case Step::Form::parameter:
      return {};
    case Step::Form::loop:
      return "state " + step.state;
    case Step::Form::result:
      return flow.array_of_node[step.node].valid() ? std::string()
                                                   : LinePrinter(program, flow).scalar(step.node);
    default:
      return LinePrinter(program, flow).operation(step.node);
  }
}

std::string short_code(const Program& program, const Flow& flow, const Fused& fused) {
  return LinePrinter(program, flow).operation(fused.node);
}

}  // namespace spent::program
