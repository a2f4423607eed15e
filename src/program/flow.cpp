#include "program/flow.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/scan.h"
#include "program/array_values.h"

namespace spent::program {
namespace {

/// Each input once, and no shape of an array whose elements are read too.
std::vector<Input> distinct(std::span<const Input> inputs) {
  absl::flat_hash_set<std::pair<ArrayId, Role>> seen;
  std::vector<Input> kept;
  for (const Input& input : inputs) {
    if (seen.emplace(input.array, input.role).second) kept.push_back(input);
  }
  std::erase_if(kept, [&](const Input& input) {
    return input.role == Role::shape && seen.contains({input.array, Role::data});
  });
  return kept;
}

/// Equal for patterns of the same shape, whatever their variables are called.
std::vector<std::uint64_t> pattern_fingerprints(const Program& program) {
  std::vector<std::uint64_t> prints;
  prints.reserve(program.patterns.size());
  for (const Pattern& pattern : program.patterns) {
    const bool pair = pattern.form == Pattern::Form::pair;
    prints.push_back(pair ? absl::HashOf(prints[pattern.left], prints[pattern.right])
                          : absl::HashOf(pattern.form));
  }
  return prints;
}

/// Values that the text does not show. Each sort is numbered on its own, so the number alone is not enough.
enum class Origin : std::uint8_t { parameter, loop_state, opaque };

std::uint64_t origin_fingerprint(Origin origin, std::size_t number) { return absl::HashOf(origin, number); }

/// Runs the program in the abstract: an array's value is the step that makes it.
class Tracer {
 public:
  explicit Tracer(const Program& program)
      : program_(program),
        arrays_(program),
        patterns_(pattern_fingerprints(program)),
        prints_(program.size()),
        computes_(program.size()) {
    flow_.array_of_node.resize(program.size());
  }

  Flow run() && {
    open(program_.root());
    while (!path_.empty()) advance();
    finish();
    return std::move(flow_);
  }

 private:
  struct Open {
    NodeId node;
    std::uint32_t done = 0;
    StepId step;  ///< Of a loop or conditional.
    /// How much there was of each when the node was entered: what comes later is its own.
    std::size_t reads = 0;
    std::size_t fused = 0;
  };

  ArrayId& value(NodeId node) { return flow_.array_of_node[node]; }

  void open(NodeId id) {
    path_.push_back({id, 0, {}, reads_.size(), fused_.size()});
    const Node& node = program_[id];
    if (node.kind != Kind::alam) return;
    if (argument_.valid()) return arrays_.bind(node.pattern, std::exchange(argument_, {}));
    const StepId step = add_step(Step::Form::parameter, id, "parameter", path_.back());
    arrays_.bind(node.pattern, add_result(step, origin_fingerprint(Origin::parameter, step)));
  }

  void advance() {
    Open& top = path_.back();
    const Kind kind = program_[top.node].kind;
    const auto children = program_.children(top.node);
    if (top.done == children.size()) {
      close(top);
      return path_.pop_back();
    }
    // A function's argument is printed last and computed first.
    const bool argument_first = kind == Kind::apply || kind == Kind::awhile;
    const std::size_t next = (top.done + (argument_first ? children.size() - 1 : 0)) % children.size();
    if (top.done > 0) prepare(top, kind, children);
    ++top.done;
    open(children[next]);
  }

  /// Between two children.
  void prepare(Open& top, Kind kind, std::span<const NodeId> children) {
    if (kind == Kind::alet) {
      arrays_.bind(program_[top.node].pattern, value(children[0]));
    } else if (kind == Kind::apply) {
      argument_ = value(children[1]);
    } else if (kind == Kind::awhile && top.done == 1) {
      read(children[2], Role::data);
      top.step = add_step(Step::Form::loop, top.node, "awhile", top);
      open_region(top.step, Role::test);
      argument_ = states_[top.step] =
          arrays_.add(top.step, {}, origin_fingerprint(Origin::loop_state, flow_.regions[region_].depth));
    } else if (kind == Kind::awhile) {
      close_region(children[0], top);
      open_region(top.step, Role::next);
      argument_ = states_[top.step];
    } else if (kind == Kind::acond && top.done == 1) {
      top.step = add_step(Step::Form::conditional, top.node, "if", top);
      open_region(top.step, Role::then);
    } else if (kind == Kind::acond) {
      close_region(children[1], top);
      open_region(top.step, Role::otherwise);
    }
  }

  void close(const Open& top) {
    const Node& node = program_[top.node];
    const auto children = program_.children(top.node);
    computes_[top.node] =
        node.kind == Kind::primfun || node.kind == Kind::foreign || node.kind == Kind::loop ||
        std::any_of(children.begin(), children.end(), [&](NodeId child) -> bool { return computes_[child]; });
    if (node.kind == Kind::shape || node.kind == Kind::index) {
      read(children[0], node.kind == Kind::shape ? Role::shape : Role::data);
    }
    prints_[top.node] = fingerprint(top.node);
    const ArrayId array = value(top.node) = evaluate(top, node, children);
    // A function's fingerprint is its code; an array's is its value, however that is reached.
    if (array.valid() && category_of(node.kind) == Category::acc)
      prints_[top.node] = arrays_[array].fingerprint;
  }

  std::uint64_t fingerprint(NodeId id) const {
    const Node& node = program_[id];
    // The text does not show all of a shortened literal, nor which function a nameless one is.
    const bool opaque =
        node.label.ends_with(" <foreign>") || (node.kind == Kind::array && program_.text(id).ends_with('}'));
    if (opaque) return origin_fingerprint(Origin::opaque, id);
    std::uint64_t print = absl::HashOf(node.label);
    if (node.pattern.valid()) {
      print = absl::HashOf(print, patterns_[node.pattern]);
    } else if (!node.variable.valid()) {
      print = absl::HashOf(print, node.kind == Kind::array ? program_.text(id) : node.detail);
    }
    for (const NodeId child : program_.children(id)) print = absl::HashOf(print, prints_[child]);
    return print;
  }

  /// Invalid for what is no array.
  ArrayId evaluate(const Open& top, const Node& node, std::span<const NodeId> children) {
    switch (node.kind) {
      case Kind::avar:
        return arrays_.of_variable(node.variable);
      case Kind::alet:
        return value(children[1]);
      case Kind::apply:
      case Kind::alam:
      case Kind::abody:
      case Kind::atuple:
        return value(children[0]);
      case Kind::anil:
        return arrays_.add({}, {}, 0);
      case Kind::nil_tuple:
        return node.label == "NilAtup" ? arrays_.add({}, {}, 0) : ArrayId();
      case Kind::apair:
      case Kind::snoc_tuple:
        return value(children[0]).valid() ? arrays_.pair(value(children[0]), value(children[1])) : ArrayId();
      case Kind::aprj:
        return arrays_.component(value(children[0]),
                                 parse_integer(node.label.substr(node.label.find(' ') + 1)).value_or(0));
      case Kind::awhile:
      case Kind::acond:
        close_region(children[node.kind == Kind::awhile ? 1 : 2], top);
        return add_result(top.step, prints_[top.node]);
      case Kind::delayed:
        return add_fused(top, children[1]);
      default:
        return is_array_operation(node.kind) ? add_operation(top, node, children) : ArrayId();
    }
  }

  ArrayId add_operation(const Open& top, const Node& node, std::span<const NodeId> children) {
    for (const NodeId child : children) {
      if (value(child).valid()) read(child, Role::data);
    }
    // Only the oldest slices are printed without a word.
    const std::string_view operation = node.word != nullptr ? node.word->spelling : "slice";
    return add_result(add_step(Step::Form::operation, top.node, operation, top), prints_[top.node]);
  }

  ArrayId add_fused(const Open& top, NodeId elements) {
    const std::uint64_t work = computes_[elements] ? prints_[elements] : 0;
    flow_.fused.push_back({top.node, distinct(std::span(reads_).subspan(top.reads)), work});
    reads_.resize(top.reads);
    fused_.resize(top.fused);
    return arrays_.add({}, FusedId(flow_.fused.size() - 1), prints_[top.node]);
  }

  void read(NodeId term, Role role) {
    for (const ArrayId array : arrays_.flatten(value(term))) {
      const FusedId fused = arrays_[array].fused;
      if (!fused.valid()) {
        reads_.push_back({arrays_[array].step, array, role});
        continue;
      }
      if (role != Role::shape) fused_.push_back(fused);
      for (const Input& input : flow_.fused[fused].inputs) {
        arrays_.spend();
        reads_.push_back({input.step, input.array, role == Role::data ? input.role : role});
      }
    }
  }

  StepId add_step(Step::Form form, NodeId node, std::string_view operation, const Open& since) {
    flow_.steps.push_back({.form = form, .node = node, .operation = operation, .region = region_});
    results_.emplace_back();
    take_reads(flow_.steps.back(), since);
    return StepId(flow_.steps.size() - 1);
  }

  void take_reads(Step& step, const Open& since) {
    const std::vector<Input> inputs = distinct(std::span(reads_).subspan(since.reads));
    step.inputs.insert(step.inputs.end(), inputs.begin(), inputs.end());
    absl::flat_hash_set<FusedId> seen;
    for (const FusedId fused : std::span(fused_).subspan(since.fused)) {
      if (seen.insert(fused).second) step.fused.push_back(fused);
    }
    reads_.resize(since.reads);
    fused_.resize(since.fused);
  }

  ArrayId add_result(StepId step, std::uint64_t print) {
    flow_.steps[step].fingerprint = print;
    return results_[step] = arrays_.add(step, {}, print);
  }

  void open_region(StepId owner, Role role) {
    const StepId outer_loop = region_.valid() ? flow_.regions[region_].loop : StepId();
    flow_.regions.push_back({role, owner, goes_back(role) ? owner : outer_loop, flow_.steps.size(), 0,
                             flow_.depth(flow_.steps[owner]) + 1});
    region_ = RegionId(flow_.regions.size() - 1);
  }

  void close_region(NodeId result, const Open& owner) {
    Region& region = flow_.regions[region_];
    region.end = flow_.steps.size();
    read(result, region.role);
    take_reads(flow_.steps[owner.step], owner);
    region_ = flow_.steps[owner.step].region;
  }

  void finish() {
    NodeId body = program_.root();
    if (value(body).valid()) read(body, Role::data);
    while (program_[body].kind == Kind::alam || program_[body].kind == Kind::abody ||
           program_[body].kind == Kind::alet) {
      body = program_.children(body).back();
    }
    add_step(Step::Form::result, body, "result", {});
    for (std::size_t index = 0; index + 1 < flow_.steps.size(); ++index) {
      Step& step = flow_.steps[index];
      step.name = arrays_.introduce(results_[index]);
      if (step.form == Step::Form::loop) step.state = arrays_.introduce(states_[StepId(index)]);
    }
    flow_.array_names = arrays_.names();
  }

  const Program& program_;
  Flow flow_;
  ArrayValues arrays_;
  std::vector<std::uint64_t> patterns_;
  std::vector<std::uint64_t> prints_;
  std::vector<bool> computes_;  ///< Whether a node has any arithmetic in it.
  std::vector<Open> path_;
  std::vector<ArrayId> results_;
  absl::flat_hash_map<StepId, ArrayId> states_;
  ArrayId argument_;  ///< For the function that is entered next.
  RegionId region_;
  // What the code since the enclosing step began has read.
  std::vector<Input> reads_;
  std::vector<FusedId> fused_;
};

}  // namespace

std::string_view role_name(Role role) {
  constexpr std::array<std::string_view, 6> kNames{"data", "shape", "test", "next", "then", "else"};
  return kNames[static_cast<std::size_t>(role)];
}

Flow trace_flow(const Program& program) { return Tracer(program).run(); }

std::size_t count_manifest(const Flow& flow) {
  return std::count_if(flow.steps.begin(), flow.steps.end(), [](const Step& step) {
    return step.form == Step::Form::operation || step.form == Step::Form::loop;
  });
}

}  // namespace spent::program
