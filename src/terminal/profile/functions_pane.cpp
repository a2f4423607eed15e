#include <fmt/core.h>

#include "base/units.h"
#include "profile/filter.h"
#include "profile/tracks.h"
#include "terminal/profile/filters.h"
#include "terminal/profile/panes.h"
#include "terminal/ui/table_list.h"
#include "views/profile/top_table.h"

namespace spent::terminal {
namespace {

using profile::Grouping;

class FunctionsPane final : public Pane {
 public:
  explicit FunctionsPane(const ProfileContext& context)
      : context_(context), model_(context.model), follower_(model_), preview_(model_) {}

  void draw(const Area& area) override {
    if (follower_.profile_changed()) top_ = nullptr;
    if (grouping_ == Grouping::track && !divides_by_track(model_.profile(), model_.metric()))
      grouping_ = Grouping::function;
    const bool afresh = !top_ || searched_ != context_.screen.search.text();
    if (top_ == nullptr) top_ = &model_.figures().top(grouping_, order_);
    if (afresh) narrow();
    if (follower_.selection_changed() || afresh) go_to_selection();
    const Area left = preview_.draw(area, Preview::Room::beside_or_under);
    list_.draw(left);
    if (list_.size() > 0) return;
    left.paragraph(1,
                   !searched_.empty()
                       ? "No row matches the search."
                       : fmt::format("No {} has any cost. {}", views::grouping_name(grouping_),
                                     grouping_ == Grouping::line ? model_.profile().how_to_get_lines : ""));
  }

  Bindings bindings() override {
    const bool by_self = order_ == profile::Order::self;
    Bindings all{
        {"Enter Right l", grouping_ == Grouping::track ? "only this" : "go there",
         "go to its source, or else to its callers; keep only a track or a module", [this] { open(); }},
        {"s", by_self ? "by total" : "by self", "sort by self or by total cost",
         [this, by_self] {
           order_ = by_self ? profile::Order::total : profile::Order::self;
           top_ = nullptr;
           to_top_ = true;
         }},
        {"b", "group", "group by function, line, file, module or track", [this] { choose_grouping(); }}};
    if (const profile::Row* row = current();
        row != nullptr && (grouping_ == Grouping::file || grouping_ == Grouping::module)) {
      const Bindings filters = filter_bindings(context_, [name = std::string(row->name)] { return name; });
      all.insert(all.end(), filters.begin(), filters.end());
    }
    return all;
  }

  bool handle(const Key& key) override {
    if (!list_.handle(key)) return false;
    select_current();
    return true;
  }

  /// The search has left only the rows that match.
  bool find(const Search& search, Step step) override {
    if (step != Step::here) return handle({step == Step::next ? "Down" : "Up"});
    to_top_ = searched_ != search.text();
    return to_top_ || list_.size() > 0;
  }

  Line status() override {
    const profile::Row* row = current();
    if (row == nullptr) return {};
    return {{model_.figures().in_words(*row) + " · "}, {label(model_.profile(), *row), Paint::plain, true}};
  }
  std::string position() const override { return list_.position(); }
  std::string command() override {
    return model_.command({.view = ProfileQuestion::View::top, .grouping = grouping_, .order = order_});
  }

 private:
  const profile::Row* current() const {
    return top_ && list_.current() ? &top_->costs.rows()[*list_.current()] : nullptr;
  }

  void narrow() {
    const Search& search = context_.screen.search;
    searched_ = search.text();
    if (search.empty()) return list_.show(top_->table);
    list_.show(top_->table, [&](std::size_t index) {
      const profile::Row& row = top_->costs.rows()[index];
      return row.function.valid() ? model_.matches(search, row.function)
                                  : search.finds(label(model_.profile(), row));
    });
  }

  void go_to_selection() {
    if (std::exchange(to_top_, false)) {
      // To a name that is typed in full, or else to the first row.
      list_.move_to(
          [&](std::size_t row) { return searched_.empty() || top_->costs.rows()[row].name == searched_; });
      return select_current();
    }
    const profile::FunctionId function = model_.function();
    const Spot place = grouping_ == Grouping::line || grouping_ == Grouping::file ? model_.place() : Spot();
    bool found = false;
    list_.move_to([&](std::size_t index) {
      const profile::Row& row = top_->costs.rows()[index];
      if (grouping_ == Grouping::function) return found = row.function == function;
      if (grouping_ == Grouping::module)
        return found = function.valid() && row.name == model_.symbols()[function].module;
      return found = grouping_ != Grouping::track && row.file == place.file &&
                     (row.line == 0 || row.line == place.line);
    });
    if (!found) select_current();
  }

  void select_current() {
    const profile::Row* row = current();
    if (row == nullptr || grouping_ == Grouping::track || grouping_ == Grouping::module) return;
    follower_.select(row->function.valid() ? Spot{row->function}
                                           : Spot{.file = row->file, .line = row->line});
  }

  void open() {
    const profile::Row* row = current();
    if (row == nullptr) return;
    const std::string name(row->name);
    if (grouping_ == Grouping::track) {
      if (!model_.profile().tracks.empty()) keep_track(context_, name);
    } else if (grouping_ == Grouping::module) {
      add_focus(context_, profile::exact_pattern(name));
    } else {
      select_current();
      return context_.show_details();
    }
    grouping_ = Grouping::function;
    top_ = nullptr;
  }

  void choose_grouping() {
    std::vector<Choice> choices;
    for (const Grouping each :
         {Grouping::function, Grouping::line, Grouping::file, Grouping::module, Grouping::track}) {
      if (each == Grouping::track && !divides_by_track(model_.profile(), model_.metric())) continue;
      choices.push_back({std::string(views::grouping_name(each)), "",
                         [this, each] {
                           grouping_ = each;
                           top_ = nullptr;
                           to_top_ = true;
                         },
                         each == grouping_});
    }
    context_.shell.choose("A row for each", std::move(choices));
  }

  ProfileContext context_;
  ProfileModel& model_;
  Follower follower_;
  Preview preview_;
  Grouping grouping_ = Grouping::function;
  profile::Order order_ = profile::Order::self;
  const Figures::Top* top_ = nullptr;
  TableList list_;
  std::string searched_;
  bool to_top_ = false;
};

}  // namespace

std::unique_ptr<Pane> make_functions_pane(const ProfileContext& context) {
  return std::make_unique<FunctionsPane>(context);
}

}  // namespace spent::terminal
