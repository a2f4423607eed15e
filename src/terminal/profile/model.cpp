#include "terminal/profile/model.h"

#include <algorithm>
#include <cmath>

#include "views/profile/columns.h"
#include "views/profile/source_listing.h"

namespace spent::terminal {
namespace {

using profile::FileId;
using profile::FrameId;
using profile::FunctionId;
using profile::kRoot;
using profile::NodeId;

FunctionId same_function(const profile::Symbols& from, FunctionId id, const profile::Symbols& to) {
  if (!id.valid()) return id;
  const auto identity = [](const profile::Symbols& symbols, FunctionId function) {
    const profile::Function& each = symbols[function];
    return std::tuple(each.name, each.module, symbols[each.file], each.line, symbols.distinction(function));
  };
  for (FunctionId other(0); other < to.functions().size(); other = FunctionId(other + 1)) {
    if (identity(to, other) == identity(from, id)) return other;
  }
  return {};
}

/// Empty if the other profile lacks it.
Spot carried_over(const Spot& spot, const profile::Symbols& from, const profile::Symbols& to) {
  if (&from == &to) return spot;
  Spot same{same_function(from, spot.function, to)};
  if (const auto file = std::ranges::find(to.files(), from[spot.file]);
      spot.file.valid() && file != to.files().end()) {
    same.file = FileId(file - to.files().begin());
    same.line = spot.line;
  }
  return same;
}

}  // namespace

ProfileModel::ProfileModel(formats::Contents contents, const analysis::ProfileRequest& request,
                           ProfileWording wording)
    : history_(std::move(contents), request),
      wording_(std::move(wording)),
      sources_(sources_of(history_.contents(), request)),
      figures_(history_.figures()) {
  select_costliest();
}

void ProfileModel::change(const std::function<void(History&)>& change) {
  change(history_);
  const std::shared_ptr<Figures> before = std::exchange(figures_, history_.figures());
  ++version_;
  selected_ = carried_over(selected_, before->profile.symbols, symbols());
  function_.reset();
  if (std::ranges::none_of(symbols().frames(),
                           [&](const profile::Frame& frame) { return is_selected(frame); }))
    select_costliest();
}

const SourceText& ProfileModel::source(FileId file) {
  const std::string_view name = symbols()[file];
  if (const auto known = texts_.find(name); known != texts_.end()) return known->second;
  SourceText& text = texts_[std::string(name)];
  std::vector<Warning> doubts;
  SourceMiss miss{};
  text.file = sources_.find(name, doubts, &miss);
  text.lines = views::source_lines(text.file);
  text.remark = !text.file ? explain(miss, name) + "." : doubts.empty() ? "" : doubts.front().text + ".";
  return text;
}

void ProfileModel::select(const Spot& spot) {
  if (spot == selected_) return;
  function_.reset();
  selected_ = spot;
}

void ProfileModel::select_costliest() {
  if (const std::vector<profile::Row>& lines = figures_->costliest_lines().rows; !lines.empty())
    return select({.file = lines.front().file, .line = lines.front().line});
  FunctionId best;
  const std::vector<profile::Cost>& costs =
      figures_->sums.group_selves(metric(), profile::Grouping::function);
  const auto rank = [&](FunctionId id) {
    const double self = std::abs(costs[id].self);
    return std::pair(self > 0 && symbols()[id].line != 0 && !symbols()[id].library, self);
  };
  for (FunctionId id(0); id < symbols().functions().size(); id = FunctionId(id + 1)) {
    if (!best.valid() || rank(id) > rank(best)) best = id;
  }
  select({best});
}

bool ProfileModel::matches(const Search& search, FunctionId function) const {
  const profile::Function& each = symbols()[function];
  return search.finds(each.name) || search.finds(each.module) || search.finds(symbols()[each.file]);
}

bool ProfileModel::select_match(const Search& search, Step step) {
  std::vector<FunctionId> found;
  for (FunctionId id(0); id < symbols().functions().size(); id = FunctionId(id + 1)) {
    if (figures_->cost_of(id).total != 0 && matches(search, id)) found.push_back(id);
  }
  if (found.empty()) return false;
  // A name that is typed in full comes before those that only hold it.
  std::ranges::stable_sort(found, {}, [&](FunctionId id) {
    return std::pair(symbols()[id].name != search.text(), -std::abs(figures_->cost_of(id).total));
  });
  select({item_after(found, selected_.function, step)});
  return true;
}

bool ProfileModel::is_selected(const profile::Frame& frame) const {
  if (selected_.function.valid()) return frame.function == selected_.function;
  if (!selected_.file.valid()) return false;
  if (!frame.range.valid())
    return selected_.line == 0 && frame.function.valid() && symbols()[frame.function].file == selected_.file;
  const profile::Range& range = symbols()[frame.range];
  return range.file == selected_.file && (selected_.line == 0 || range.line == selected_.line);
}

/// The costliest node of the costliest frame, so that a line is weighed over all the ways to it.
NodeId ProfileModel::find_stack() {
  struct Tally {
    double sum = 0;
    NodeId node = kRoot;
  };
  std::vector<Tally> frames(symbols().frames().size());
  profile::Marks wanted(frames.size());
  std::ranges::transform(symbols().frames(), wanted.begin(),
                         [&](const profile::Frame& frame) { return is_selected(frame); });
  const std::vector<double>& totals = figures_->node_totals();
  const profile::StackTree& tree = profile().tree;
  for (NodeId node(1); node < tree.size(); node = NodeId(node + 1)) {
    if (wanted[tree.frame(node)] == 0) continue;
    Tally& frame = frames[tree.frame(node)];
    frame.sum += std::abs(totals[node]);
    if (frame.node == kRoot || std::abs(totals[node]) > std::abs(totals[frame.node])) frame.node = node;
  }
  const auto best = std::ranges::max_element(
      frames, {}, [](const Tally& frame) { return std::pair(frame.node != kRoot, frame.sum); });
  return best == frames.end() ? kRoot : best->node;
}

NodeId ProfileModel::stack() {
  if (selected_.node.valid()) return selected_.node;
  NodeId& known = figures_->stacks[{selected_.function, selected_.file, selected_.line}];
  if (!known.valid()) known = find_stack();
  return known;
}

NodeId ProfileModel::callee() {
  const std::vector<double>& totals = figures_->node_totals();
  const profile::StackTree& tree = profile().tree;
  NodeId best;
  for (NodeId node(1); node < tree.size(); node = NodeId(node + 1)) {
    const NodeId parent = tree.parent(node);
    if (parent == kRoot || std::abs(totals[node]) <= (best.valid() ? std::abs(totals[best]) : 0)) continue;
    if (is_selected(symbols()[tree.frame(parent)]) && !is_selected(symbols()[tree.frame(node)])) best = node;
  }
  return best;
}

FunctionId ProfileModel::function() {
  if (selected_.function.valid() || stack() == kRoot) return selected_.function;
  if (!function_) function_ = function_of_line();
  return *function_;
}

FunctionId ProfileModel::function_of_line() {
  const FunctionId around = symbols()[profile().tree.frame(stack())].function;
  if (around.valid() && symbols()[around].kind != profile::Kind::call_site) return around;
  const NodeId called = callee();
  return called.valid() ? symbols()[profile().tree.frame(called)].function : around;
}

Spot ProfileModel::place() {
  if (selected_.line != 0) return {.file = selected_.file, .line = selected_.line};
  if (symbols().files().empty()) return {};
  Spot without_source;
  for (NodeId node = stack(); node != kRoot; node = profile().tree.parent(node)) {
    const profile::Frame& frame = symbols()[profile().tree.frame(node)];
    Spot here{node == stack() ? FunctionId() : selected_.function};
    if (frame.range.valid()) {
      here.file = symbols()[frame.range].file;
      here.line = symbols()[frame.range].line;
    } else if (frame.function.valid()) {
      here.file = symbols()[frame.function].file;
      here.line = symbols()[frame.function].line;
    }
    if (!here.file.valid() || here.line == 0) continue;
    if (source(here.file).file || selected_.file.valid()) return here;
    if (!without_source.file.valid()) without_source = here;
  }
  return without_source;
}

Line ProfileModel::describe(const Spot& spot) {
  if (spot.function.valid())
    return {{figures_->in_words(figures_->cost_of(spot.function)) + " · "},
            {views::shown_name(symbols(), spot.function), Paint::plain, true}};
  if (spot.line == 0) return {{std::string(symbols()[spot.file]), Paint::plain, true}};
  const profile::Cost* cost = figures_->cost_of(spot.file, spot.line);
  return {{cost == nullptr ? "" : figures_->in_words(*cost) + " · "},
          {label(profile(), {.file = spot.file, .line = spot.line}), Paint::plain, true}};
}

}  // namespace spent::terminal
