#include "terminal/profile/panes.h"
#include "terminal/ui/flame.h"
#include "views/profile/columns.h"

namespace spent::terminal {
namespace {

class FlamePane final : public Pane, FlameTree {
 public:
  explicit FlamePane(const ProfileContext& context)
      : context_(context), model_(context.model), follower_(model_), preview_(model_), flame_(*this) {}

  void draw(const Area& area) override {
    if (model_.metric().adding == profile::Adding::peak)
      throw Error(
          "Bands peak at different moments, so they make no flame graph. Pane 7 shows them over time.");
    if (tree()[0].weight == 0) throw Error("There is no cost to draw.");
    const bool afresh = follower_.profile_changed() || std::exchange(turned_, false);
    if (afresh) flame_.reset();
    if (follower_.selection_changed() || afresh) flame_.move_to(selected_branch(model_, inverted_));
    flame_.draw(preview_.draw(area, Preview::Room::under));
  }

  Bindings bindings() override {
    Bindings all = flame_.bindings();
    all.push_back({"v", inverted_ ? "from the top" : "invert",
                   "invert: from what was running, out to its callers", [this] {
                     inverted_ = !inverted_;
                     turned_ = true;
                   }});
    all.push_back({"", "", "Orange is your code, green a library's, and blue the collector or the runtime."});
    return all;
  }

  bool handle(const Key& key) override {
    if (!flame_.handle(key)) return false;
    const profile::LazyTree::Branch& branch = tree()[flame_.current()];
    if (branch.function.valid()) follower_.select({.function = branch.function, .node = branch.node});
    return true;
  }

  bool find(const Search& search, Step step) override { return model_.select_match(search, step); }
  Line status() override { return describe_branch(model_, flame_.current(), inverted_); }
  std::string position() const override { return flame_.position(); }
  std::string command() override {
    return model_.command({.view = ProfileQuestion::View::flame, .inverted = inverted_});
  }

 private:
  profile::LazyTree& tree() { return model_.figures().tree(inverted_); }

  std::pair<Index, Index> children(Index branch) override { return tree().children(branch); }
  Extent extent(Index branch) override {
    const profile::LazyTree::Branch& each = tree()[branch];
    return {each.parent, each.depth, each.offset, each.weight};
  }
  Label label(Index branch) override {
    const profile::LazyTree::Branch& each = tree()[branch];
    if (branch == 0) return {inverted_ ? "all, inverted" : "all", model_.figures().amount(each.total)};
    const Search& search = context_.screen.search;
    return {views::shown_name(model_.symbols(), each.function),
            model_.metric().adding == profile::Adding::sum ? model_.figures().percent(each.total) : "",
            !search.empty() && model_.matches(search, each.function)
                ? Paint::match
                : frame_paint(model_.symbols(), each.function)};
  }

  ProfileContext context_;
  ProfileModel& model_;
  Follower follower_;
  Preview preview_;
  Flame flame_;
  bool inverted_ = false;
  bool turned_ = false;
};

}  // namespace

std::unique_ptr<Pane> make_flame_pane(const ProfileContext& context) {
  return std::make_unique<FlamePane>(context);
}

}  // namespace spent::terminal
