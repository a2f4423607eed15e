#include <algorithm>
#include <array>
#include <cmath>

#include "base/buckets.h"
#include "terminal/diff/diff_model.h"
#include "terminal/ui/flame.h"

namespace spent::terminal {
namespace {

using profile::diff::Change;

class DiffFlamePane final : public Pane, FlameTree {
 public:
  DiffFlamePane(Screen& screen, DiffModel& model) : screen_(screen), model_(model), flame_(*this) {}

  void draw(const Area& area) override {
    if (!model_.comparison().sides.adds_up())
      throw Error("Bands peak at different moments, so they make no flame graph.");
    if (std::exchange(version_, model_.version()) != model_.version()) {
      const DiffModel::Grouped& functions = model_.by(profile::Grouping::function);
      tree_ = changed_tree(model_.comparison().sides, functions.numbering, functions.changes.cutoff);
      branches_.clear();
    }
    if (branches_.empty()) arrange();
    if (branches_.front().extent.weight == 0) throw Error("There are no stacks to draw.");
    if (seen_ != model_.selected) {
      seen_ = model_.selected;
      go_to([&](std::uint32_t function) { return function == seen_; }, Step::here);
    }
    flame_.draw(area);
  }

  Bindings bindings() override {
    constexpr std::array kHints{"width: both", "width: new", "width: old"};
    Bindings all = flame_.bindings();
    all.push_back({"v", kHints.at(static_cast<std::size_t>(width_)),
                   "take the widths from both sides, the new, or the old", [this] {
                     width_ = static_cast<Width>((static_cast<int>(width_) + 1) % 3);
                     branches_.clear();
                   }});
    all.push_back({"", "", "Red and ▲ grew, blue and ▼ shrank, and grey and ~ are within the noise."});
    return all;
  }

  bool handle(const Key& key) override { return flame_.handle(key) && select(); }
  bool find(const Search& search, Step step) override {
    return go_to([&](std::uint32_t function) { return search.finds(subject(function).label); }, step) &&
           select();
  }
  Line status() override {
    return {{change_in_words(change_of(flame_.current()), model_.comparison().sides.unit) + " · "},
            {label(flame_.current()).name, Paint::plain, true}};
  }
  std::string position() const override { return flame_.position(); }
  std::string command() override { return model_.command({profile::Grouping::function}, true); }

 private:
  enum class Width : std::uint8_t { both, after, before };
  struct Branch {
    std::uint32_t node = 0;
    Extent extent;
    std::pair<Index, Index> children;
  };

  const profile::diff::Subject& subject(std::uint32_t function) {
    return model_.by(profile::Grouping::function).changes.subjects[function];
  }
  const Change& change_of(Index branch) const { return tree_.totals[branches_[branch].node]; }

  double weight_of(std::uint32_t node) const {
    const Change& change = tree_.totals[node];
    return (width_ == Width::after ? 0 : std::abs(change.before)) +
           (width_ == Width::before ? 0 : std::abs(change.after));
  }

  /// Level by level, so that the children of each branch are numbered in a row.
  void arrange() {
    const Buckets below(
        tree_.parents.size(), tree_.parents.size() - 1,
        [&](std::size_t item) { return std::size_t{tree_.parents[item + 1]}; },
        [](std::size_t item) { return item + 1; });
    branches_ = {{0, {.weight = weight_of(0)}}};
    std::vector<std::uint32_t> nodes;
    for (Index branch = 0; branch < branches_.size(); ++branch) {
      nodes.assign(below[branches_[branch].node].begin(), below[branches_[branch].node].end());
      std::erase_if(nodes, [&](std::uint32_t node) { return !(weight_of(node) > 0); });
      std::ranges::sort(nodes, {}, [&](std::uint32_t node) { return std::pair(-weight_of(node), node); });
      branches_[branch].children = {branches_.size(), branches_.size() + nodes.size()};
      double offset = branches_[branch].extent.offset;
      for (const std::uint32_t node : nodes) {
        branches_.push_back({node, {branch, branches_[branch].extent.depth + 1, offset, weight_of(node)}});
        offset += weight_of(node);
      }
    }
    flame_.reset();
    seen_.reset();
  }

  /// To one of the branches whose function is wanted, the largest change first.
  bool go_to(const std::function<bool(std::uint32_t)>& wanted, Step step) {
    std::vector<bool> marked(model_.by(profile::Grouping::function).changes.subjects.size());
    for (std::uint32_t function = 0; function < marked.size(); ++function)
      marked[function] = wanted(function);
    std::vector<Index> found;
    for (Index branch = 1; branch < branches_.size(); ++branch) {
      if (marked[tree_.functions[branches_[branch].node]]) found.push_back(branch);
    }
    std::ranges::stable_sort(found, {},
                             [&](Index branch) { return -std::abs(change_of(branch).difference()); });
    if (!found.empty()) flame_.move_to(item_after(found, flame_.current(), step));
    return !found.empty();
  }

  bool select() {
    if (flame_.current() != 0) seen_ = model_.selected = tree_.functions[branches_[flame_.current()].node];
    return true;
  }

  std::pair<Index, Index> children(Index branch) override { return branches_[branch].children; }
  Extent extent(Index branch) override { return branches_[branch].extent; }
  Label label(Index branch) override {
    const Change& change = change_of(branch);
    Label label{branch == 0 ? "all" : subject(tree_.functions[branches_[branch].node]).label};
    if (change.difference() != 0) {
      const bool rose = change.difference() > 0;
      const bool noise = change.significant == false;
      const bool much =
          std::abs(change.difference()) >= 0.5 * std::max(std::abs(change.before), std::abs(change.after));
      label.figure = (noise  ? "~ "
                      : rose ? "▲ "
                             : "▼ ") +
                     views::diff::signed_quantity(change.difference(), model_.comparison().sides.unit);
      if (!noise)
        label.paint =
            rose ? (much ? Paint::much_more : Paint::more) : (much ? Paint::much_less : Paint::less);
    }
    if (branch != 0 && !screen_.search.empty() && screen_.search.finds(label.name))
      label.paint = Paint::match;
    return label;
  }

  Screen& screen_;
  DiffModel& model_;
  Flame flame_;
  profile::diff::ChangedTree tree_;
  std::vector<Branch> branches_;
  Width width_ = Width::both;
  std::size_t version_ = SIZE_MAX;
  std::optional<std::uint32_t> seen_;
};

}  // namespace

std::unique_ptr<Pane> make_diff_flame_pane(Screen& screen, DiffModel& model) {
  return std::make_unique<DiffFlamePane>(screen, model);
}

}  // namespace spent::terminal
