#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "profile/call_tree.h"
#include "terminal/profile/panes.h"

namespace spent::terminal {
namespace {

class TreePane final : public Pane {
 public:
  explicit TreePane(const ProfileContext& context)
      : model_(context.model), follower_(model_), preview_(model_) {}

  void draw(const Area& area) override {
    const bool afresh = follower_.profile_changed() || std::exchange(turned_, false);
    if (afresh) open_.clear();
    if (afresh && !inverted_) open_costly(0, kOpenedAtFirst, static_cast<std::size_t>(area.height));
    if (follower_.selection_changed() || afresh) reveal(selected_branch(model_, inverted_));
    if (rows_.empty()) throw Error("There is no cost to show.");
    const Area left = preview_.draw(area, Preview::Room::beside_or_under);
    const Area body = left.rows_from(1);
    cursor_.fit(body, rows_.size());

    // A deep tree moves left, so that the names near the cursor stay in sight.
    const Area names = body.columns_from(left.put(0, 1, figures("total", "%", "", "self", Paint::dim)));
    const auto levels = static_cast<std::uint32_t>(std::max(2, (names.width - 28) / 2));
    const std::uint32_t depth = tree()[current()].depth - 1;
    skipped_ = std::clamp(skipped_, depth - std::min(depth, levels), depth - std::min(depth, 2U));
    left.put(0, names.left - left.left,
             Span{std::string(inverted_ ? "function, then its callers" : "function") +
                      (skipped_ == 0 ? "" : fmt::format(", from level {}", skipped_ + 1)),
                  Paint::dim});
    for (std::size_t index = cursor_.top(); index < cursor_.end(); ++index)
      draw_row(body, names, static_cast<int>(index - cursor_.top()), rows_[index]);
    body.point_at(cursor_.row());
  }

  Bindings bindings() override {
    return {{"Enter", "open", "open or close the branch", [this] { set_open(!open_.contains(current())); }},
            {"Right l", "", "open it, or go to its first child; Left closes it, or goes to its parent", {}},
            {"*", "open all", "open all that is below it and takes 1% or more",
             [this] {
               open_costly(current(), kOpenedByKey, kMostOpened);
               set_open(true);
             }},
            {"v", inverted_ ? "from the top" : "invert", "invert: from what was running, out to its callers",
             [this] {
               inverted_ = !inverted_;
               turned_ = true;
             }}};
  }

  bool handle(const Key& key) override {
    const bool is_open = open_.contains(current()) && has_children(current());
    if (key.is("Right l")) {
      is_open ? cursor_.move_to(cursor_.index() + 1) : set_open(true);
    } else if (key.is("Left h")) {
      is_open || tree()[current()].parent == 0 ? set_open(false) : reveal(tree()[current()].parent);
    } else if (!cursor_.handle(key)) {
      return false;
    }
    follower_.select({.function = tree()[current()].function, .node = tree()[current()].node});
    return true;
  }

  bool find(const Search& search, Step step) override { return model_.select_match(search, step); }
  Line status() override { return describe_branch(model_, current(), inverted_); }
  std::string position() const override { return cursor_.position(); }
  std::string command() override {
    return model_.command({.view = ProfileQuestion::View::tree, .inverted = inverted_});
  }

 private:
  using Index = profile::LazyTree::Index;
  static constexpr double kOpenedAtFirst = 0.2;
  static constexpr double kOpenedByKey = 0.01;
  static constexpr std::size_t kMostOpened = 2000;
  static constexpr std::size_t kBar = 6;

  profile::LazyTree& tree() { return model_.figures().tree(inverted_); }
  Index current() const { return rows_[cursor_.index()]; }
  bool has_children(Index branch) {
    const auto [first, end] = tree().children(branch);
    return first < end;
  }

  /// Level by level, while the rows that this adds stay within `room`.
  void open_costly(Index from, double least_share, std::size_t room) {
    std::vector<Index> pending{from};
    for (std::size_t next = 0, rows = 0; next < pending.size(); ++next) {
      const auto [first, end] = tree().children(pending[next]);
      rows += end - first;
      if (rows > room && next > 0) break;
      open_.insert(pending[next]);
      for (Index child = first; child < end && tree()[child].weight >= least_share * tree()[0].weight;
           ++child)
        pending.push_back(child);
    }
  }

  void list_rows() {
    rows_.clear();
    std::vector<std::pair<Index, Index>> pending{tree().children(0)};
    while (!pending.empty()) {
      if (pending.back().first == pending.back().second) {
        pending.pop_back();
        continue;
      }
      rows_.push_back(pending.back().first++);
      if (open_.contains(rows_.back())) pending.push_back(tree().children(rows_.back()));
    }
  }

  void reveal(Index branch) {
    for (Index above = tree()[branch].parent; above != 0; above = tree()[above].parent) open_.insert(above);
    list_rows();
    cursor_.move_to(branch == 0 ? 0 : std::ranges::find(rows_, branch) - rows_.begin());
  }

  void set_open(bool open) {
    open ? void(open_.insert(current())) : void(open_.erase(current()));
    list_rows();
  }

  Line figures(std::string_view total, std::string_view percent, const std::string& bar,
               std::string_view self, Paint paint) {
    const int width = model_.figures().amount_width();
    return {{fmt::format("{:>{}} {:>6} ", total, width, percent), paint},
            {fmt::format("{:{}}", bar, kBar), Paint::accent},
            {inverted_ ? " " : fmt::format("{:>{}}  ", self, width), paint}};
  }

  void draw_row(const Area& body, const Area& names, int row, Index index) {
    const std::string_view twisty = !has_children(index) ? "  " : open_.contains(index) ? "▾ " : "▸ ";
    const profile::LazyTree::Branch& branch = tree()[index];
    const Figures& all = model_.figures();
    const bool estimated = tree_is_estimated(all.metric, inverted_);
    body.put(row, 1,
             figures(all.amount(branch.total, estimated), all.percent(branch.total),
                     views::bar(share(branch.total, all.total), kBar),
                     branch.self == 0 ? "" : all.amount(branch.self, estimated), Paint::plain));
    const std::uint32_t level = branch.depth - 1;
    std::string guides;
    for (std::uint32_t above = skipped_; above < std::min<std::uint32_t>(level, skipped_ + names.width);
         ++above)
      guides += "│ ";
    names.put(row,
              names.put(row, 0, Span{level < skipped_ ? "… " : guides + std::string(twisty), Paint::dim}),
              name_beside(model_.symbols(), branch.function, tree()[branch.parent].function));
  }

  ProfileModel& model_;
  Follower follower_;
  Preview preview_;
  absl::flat_hash_set<Index> open_;
  std::vector<Index> rows_;
  Cursor cursor_;
  std::uint32_t skipped_ = 0;  ///< Levels that have moved out to the left.
  bool inverted_ = false;
  bool turned_ = false;
};

}  // namespace

std::unique_ptr<Pane> make_tree_pane(const ProfileContext& context) {
  return std::make_unique<TreePane>(context);
}

}  // namespace spent::terminal
