#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "base/units.h"
#include "terminal/profile/lanes.h"
#include "terminal/profile/panes.h"
#include "terminal/profile/stack_chart.h"
#include "terminal/profile/time_drawing.h"
#include "views/profile/columns.h"

namespace spent::terminal {
namespace {

using profile::Window;

class TimelinePane final : public Pane {
 public:
  explicit TimelinePane(const ProfileContext& context)
      : context_(context), model_(context.model), follower_(model_) {}

  void draw(const Area& area) override {
    if (follower_.profile_changed()) start_again();
    if (all_->extent().to == all_->extent().from)
      throw Error(model_.profile().tree.size() == 1
                      ? "Nothing is left to show."
                      : "This profile holds sums and no times, so it has no timeline.");
    const int names = std::clamp(area.width / 4, 12, 36);
    const Area plot = area.columns_from(names);
    if (plot.width != plot_.width || sight_ != laid_out_) lay_out(plot.width);
    if (lanes_.empty()) throw Error("Nothing was measured over time.");
    const bool charted = lanes_.back().track.valid();
    const int rows = std::min(static_cast<int>(lanes_.size()),
                              charted ? std::max(1, (area.height - 2) / 2) : area.height - 1);
    plot_ = plot;
    if (charted) follow_selection();
    cursor_.fit(area.rows(1, rows), lanes_.size());
    for (std::size_t lane = cursor_.top(); lane < cursor_.end(); ++lane)
      draw_lane(area.rows(1 + static_cast<int>(lane - cursor_.top()), 1), names, lane);
    draw_axis(plot);
    if (charted) draw_chart(area.rows_from(1 + rows), names);
  }

  Bindings bindings() override {
    Bindings all{{"Enter", mark_ ? "keep stretch" : "keep this",
                  "restrict every pane to the marked stretch, or else to what is in sight; or drag",
                  [this] { restrict(); }},
                 {"Space", mark_ ? "unmark" : "mark", "mark the start of a stretch",
                  [this] { mark_ = mark_ ? std::nullopt : std::optional(column_); }},
                 {"+ =", "zoom", "zoom in; - zooms out", [this] { zoom(0.5); }},
                 {"-", "", "", [this] { zoom(2); }},
                 {"z", "", "zoom to the marked stretch", [this] { look_at(stretch()); }},
                 {"a d", "", "pan left or right", {}},
                 {"0", "", "show everything", [this] { look_at(all_->extent()); }},
                 {"Left Right", "", "move in time; < and > by ten columns", {}}};
    if (lanes_.back().track.valid())
      all.push_back(
          {"o", "", "move between the tracks and the stacks under them", [this] { enter_chart(!level_); }});
    return all;
  }

  bool handle(const Key& key) override {
    const double width = sight_.to - sight_.from;
    if (key.is("Left h Right l < >")) {
      move_by((key.is("Left h <") ? -1 : 1) * (key.is("< >") ? 10 : 1));
    } else if (key.is("a d")) {
      const double shift = width * (key.is("a") ? -0.2 : 0.2);
      look_at({sight_.from + shift, sight_.to + shift});
    } else if (key.is("Click Release")) {
      if (!point(key)) return false;
    } else if (!move_up_or_down(key)) {
      return false;
    }
    moved_ = true;
    return true;
  }

  bool find(const Search& search, Step step) override {
    const auto found =
        find_running(step, [&](profile::FunctionId each) { return model_.matches(search, each); });
    if (!found) return false;
    std::tie(column_, level_) = *found;
    return moved_ = true;
  }

  Line status() override {
    const Lane& lane = lanes_[cursor_.index()];
    const Window marked = stretch();
    const auto time = [&](double at) { return time_label(at, grid().width()); };
    const std::string when =
        (mark_ ? time(marked.from) + " to " + time(marked.to) : time(grid().start(column_))) + " · ";
    const double value = lane.values[column_];
    if (level_ || lane.track.valid()) {
      const profile::NodeId node = current_node();
      return {{when + (level_ ? "" : format_quantity(value, lane.unit) + " busy · ")},
              {node.valid() ? views::shown_name(model_.symbols(), function_of(node)) : "nothing ran",
               Paint::plain, true}};
    }
    return {{when + (std::isnan(value) ? "unknown" : format_quantity(value, lane.unit)) + " of " +
             format_quantity(lane.full, lane.unit) + " · "},
            {lane.name, Paint::plain, true}};
  }
  std::string position() const override { return cursor_.position(); }
  std::string command() override {
    return model_.command({model_.profile().timeline.nodes.empty() ? ProfileQuestion::View::summary
                                                                   : ProfileQuestion::View::events});
  }

 private:
  profile::Grid grid() const { return {sight_.from, sight_.to, static_cast<std::size_t>(plot_.width)}; }
  profile::FunctionId function_of(profile::NodeId node) const {
    return model_.symbols()[model_.profile().tree.frame(node)].function;
  }
  profile::NodeId current_node() const {
    return lanes_[track_].track.valid() ? chart_.node(column_, level_.value_or(SIZE_MAX)) : profile::NodeId();
  }

  void start_again() {
    all_.emplace(model_.figures());
    sight_ = all_->extent();
    lanes_.clear();
    laid_out_ = {};
    mark_.reset();
    level_.reset();
  }

  void lay_out(int width) {
    const bool afresh = lanes_.empty();
    column_ = afresh ? width / 2 : std::min(column_, width - 1);
    plot_.width = width;
    lanes_ = all_->within(grid());
    laid_out_ = sight_;
    mark_.reset();
    if (afresh && !lanes_.empty()) {
      const auto busy = [](const Lane& lane) {
        return lane.track.valid() ? std::accumulate(lane.values.begin(), lane.values.end(), 0.0) : -1;
      };
      track_ = std::ranges::max_element(lanes_, {}, busy) - lanes_.begin();
      cursor_ = {};
      cursor_.move_to(model_.metric().adding == profile::Adding::peak ? 0 : track_);
    }
    charted_ = SIZE_MAX;
  }

  /// Charts the track that the cursor is on. A selection from another pane brings the cursor to where it
  /// runs.
  void follow_selection() {
    if (lanes_[cursor_.index()].track.valid()) track_ = cursor_.index();
    if (std::exchange(charted_, track_) != track_)
      chart_ = StackChart(model_.profile(),
                          model_.figures().sums.loads().longest_stacks(lanes_[track_].track, grid()));
    if (!follower_.selection_changed()) return;
    level_.reset();
    const profile::FunctionId selected = model_.function();
    if (const auto found =
            find_running(Step::here, [&](profile::FunctionId each) { return each == selected; }))
      column_ = found->first;
  }

  /// A column and a level.
  std::optional<std::pair<int, std::size_t>> find_running(
      Step step, const std::function<bool(profile::FunctionId)>& wanted) const {
    std::size_t level = 0;
    const auto found =
        find_from(column_, step, lanes_[track_].track.valid() ? plot_.width : 0, [&](std::size_t column) {
          for (level = 0; level < chart_.depth(column); ++level) {
            if (wanted(function_of(chart_.node(column, level)))) return true;
          }
          return false;
        });
    if (!found) return std::nullopt;
    return std::pair(static_cast<int>(*found), level);
  }

  void draw_axis(const Area& plot) const {
    draw_ticks(plot, grid(), column_);
    const int first = std::min(column_, mark_.value_or(column_));
    if (mark_) plot.columns(first, std::abs(column_ - *mark_) + 1).tint(0, Paint::selected);
    plot.put(0, column_, Span{"▼", mark_ ? Paint::selected : Paint::warning, true});
  }

  void draw_lane(const Area& row, int names, std::size_t index) const {
    const Lane& lane = lanes_[index];
    row.put(0, 1,
            Span{elide_middle(visible(lane.name), names - 2), Paint::plain,
                 index == track_ && lane.track.valid()});
    if (index == cursor_.index() && !level_) row.columns(0, names - 1).point_at(0);
    draw_levels(row.columns_from(names), lane, column_);
  }

  void draw_chart(const Area& area, int names) {
    const std::string& note = model_.profile().timeline.axis_note;
    area.rule(0, {{model_.profile().tracks.size() < 2 ? "stacks" : "stacks of " + lanes_[track_].name,
                   Paint::plain, true},
                  {note.empty() ? "" : " · " + note, Paint::dim}});
    const Area chart = area.rows_from(1).columns_from(names);
    chart_place_ = chart;
    if (level_) level_ = std::min(*level_, std::max<std::size_t>(chart_.depth(column_), 1) - 1);
    const std::size_t deepest = level_.value_or(0) + 1;
    top_ =
        std::clamp(chart_.shared_level(), deepest - std::min<std::size_t>(deepest, std::max(chart.height, 1)),
                   level_.value_or(SIZE_MAX));
    if (top_ > 0) area.put(1, 1, Span{fmt::format("level {}", top_ + 1), Paint::dim});

    const profile::NodeId node = current_node();
    if (std::exchange(moved_, false) && (level_ || lanes_[cursor_.index()].track.valid()) && node.valid())
      follower_.select({.function = function_of(node), .node = node});
    chart_.draw(chart, model_, context_.screen.search, top_, column_, level_);
  }

  void enter_chart(bool inside) {
    level_ = inside ? std::optional(top_) : std::nullopt;
    moved_ = true;
  }

  bool move_up_or_down(const Key& key) {
    const std::optional<std::ptrdiff_t> rows = rows_moved(key, chart_place_.height);
    if (!rows) return false;
    if (level_) {
      const std::ptrdiff_t level = static_cast<std::ptrdiff_t>(*level_) + *rows;
      level < 0 ? level_.reset() : void(level_ = level);
    } else if (*rows == 1 && cursor_.index() + 1 == lanes_.size() && lanes_.back().track.valid()) {
      enter_chart(true);
    } else {
      cursor_.handle(key);
      if (const profile::FunctionId band = lanes_[cursor_.index()].band; band.valid())
        follower_.select({band});
    }
    return true;
  }

  bool point(const Key& key) {
    const int column = std::clamp(key.column - plot_.left, 0, plot_.width - 1);
    if (key.is("Release")) {
      // A hand that slips by a column has not dragged.
      if (!std::exchange(pressed_, false) || std::abs(column - column_) < 2) return false;
      mark_ = std::exchange(column_, column);
      restrict();
      return true;
    }
    if (cursor_.handle(key)) level_.reset();
    if (chart_place_.holds(key.row, key.column)) level_ = top_ + (key.row - chart_place_.top);
    pressed_ = plot_.holds(key.row, key.column);
    if (pressed_) column_ = column;
    return true;
  }

  void move_by(int columns) {
    const int wanted = column_ + columns;
    column_ = std::clamp(wanted, 0, plot_.width - 1);
    const double shift = (wanted - column_) * grid().width();
    if (shift != 0 && !mark_) look_at({sight_.from + shift, sight_.to + shift});
  }

  void look_at(const Window& wanted) {
    const Window& whole = all_->extent();
    const double width = std::max(wanted.to - wanted.from, 1.0);
    const double from = std::max(whole.from, std::min(wanted.from, whole.to - width));
    sight_ = width >= whole.to - whole.from ? whole : Window{from, from + width};
  }

  void zoom(double factor) {
    const double at = grid().start(column_) + grid().width() / 2;
    look_at({at - (at - sight_.from) * factor, at + (sight_.to - at) * factor});
    column_ = static_cast<int>(grid().slice_of(at));
  }

  Window stretch() const {
    if (!mark_) return sight_;
    return {grid().start(std::min(*mark_, column_)), grid().start(std::max(*mark_, column_) + 1)};
  }

  void restrict() {
    const Window kept = stretch();
    if (!mark_ && kept == all_->extent()) throw Error("First zoom in with +, or mark a stretch with Space.");
    // No finer than a column, so that the times are short to read and to type.
    const double grain = std::pow(10, std::floor(std::log10(grid().width())));
    context_.change([&](analysis::ProfileRequest& request) {
      request.filter.window =
          profile::window_text({std::floor(kept.from / grain) * grain, std::ceil(kept.to / grain) * grain});
    });
  }

  ProfileContext context_;
  ProfileModel& model_;
  Follower follower_;
  std::optional<Lanes> all_;
  std::vector<Lane> lanes_;
  StackChart chart_;
  Window sight_;
  Window laid_out_;
  Place plot_;
  Place chart_place_;
  Cursor cursor_;
  int column_ = 0;
  std::optional<int> mark_;
  std::optional<std::size_t> level_;  ///< Set while the cursor is among the stacks.
  std::size_t top_ = 0;               ///< The first level in sight.
  std::size_t track_ = 0;             ///< The lane whose stacks are shown.
  std::size_t charted_ = SIZE_MAX;
  bool moved_ = false;  ///< The next drawing selects what the cursor is on.
  bool pressed_ = false;
};

}  // namespace

std::unique_ptr<Pane> make_timeline_pane(const ProfileContext& context) {
  return std::make_unique<TimelinePane>(context);
}

}  // namespace spent::terminal
