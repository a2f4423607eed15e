#include "terminal/ui/flame.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "terminal/ui/cursor.h"

namespace spent::terminal {

void draw_frame(const Area& area, const FlameTree::Label& label, bool current) {
  const int room = area.width - 1;
  const std::string name = visible(label.name);
  area.clear();
  area.put(0, 0, Span{current ? ">" : "▏"});
  // What tells long names apart is mostly at their end.
  if (room >= 2) area.put(0, 1, Span{room > 12 ? elide_middle(name, room) : name});
  if (width_of(name) + 1 + width_of(label.figure) <= room)
    area.put(0, 2 + width_of(name), Span{label.figure});
  area.tint(0, current ? Paint::selected : label.paint);
}

void Flame::reset() {
  current_ = deepest_ = 0;
  top_ = 0;
  zooms_.clear();
  rows_.clear();
}

Flame::Sight Flame::sight() { return zooms_.empty() ? Sight{0, tree_.extent(0).weight} : zooms_.back(); }

void Flame::move_to(Index branch) {
  current_ = deepest_ = branch;
  const FlameTree::Extent extent = tree_.extent(branch);
  // Sums of weights differ in their last bits.
  const double slack = 1e-6 * extent.weight;
  while (!zooms_.empty() && (extent.offset + slack >= sight().from + sight().width ||
                             extent.offset + extent.weight - slack <= sight().from))
    zooms_.pop_back();
}

/// At least one column wide.
Flame::Box Flame::box_of(Index branch) {
  const FlameTree::Extent extent = tree_.extent(branch);
  const Sight seen = sight();
  const auto column = [&](double at, int last) {
    const double exact = seen.width > 0 ? (at - seen.from) / seen.width * place_.width : 0;
    return static_cast<int>(std::lround(std::clamp<double>(std::isnan(exact) ? 0 : exact, 0, last)));
  };
  const int first = column(extent.offset, place_.width - 1);
  return {branch, first, std::max(first + 1, column(extent.offset + extent.weight, place_.width))};
}

void Flame::lay_out(std::size_t depth) {
  const Sight seen = sight();
  const double least = 0.6 * seen.width / place_.width;
  rows_ = {{{0, 0, place_.width}}};
  while (rows_.size() <= depth && !rows_.back().empty()) {
    std::vector<Box> row;
    for (const Box& parent : rows_.back()) {
      for (auto [child, end] = tree_.children(parent.branch); child < end; ++child) {
        const FlameTree::Extent extent = tree_.extent(child);
        if (extent.weight < least || extent.offset >= seen.from + seen.width - least) break;
        if (extent.offset + extent.weight <= seen.from + least) continue;
        Box box = box_of(child);
        box.first = std::max({box.first, parent.first, row.empty() ? 0 : row.back().end});
        box.end = std::min(box.end, parent.end);
        if (box.first < box.end) row.push_back(box);
      }
    }
    rows_.push_back(std::move(row));
  }
}

void Flame::draw_box(const Area& row, const Box& box) {
  draw_frame(row.columns(box.first, box.end - box.first), tree_.label(box.branch), box.branch == current_);
}

void Flame::draw(const Area& area) {
  place_ = area;
  if (area.height == 0) return;
  const auto height = static_cast<std::size_t>(area.height);
  const std::size_t depth = tree_.extent(current_).depth;
  const std::size_t margin = height / 3;
  top_ = std::clamp(top_, depth + margin + 1 - std::min(depth + margin + 1, height),
                    depth - std::min<std::size_t>(depth, height > 3 ? 1 : 0));
  lay_out(top_ + height);
  const std::size_t used = std::max(rows_.size() - (rows_.back().empty() ? 1 : 0), depth + 1);
  top_ = std::min(top_, used - std::min(used, height));
  for (std::size_t level = top_; level < std::min(rows_.size(), top_ + height); ++level) {
    for (const Box& box : rows_[level]) draw_box(area.rows(static_cast<int>(level - top_), 1), box);
  }
  // The cursor's own stack is shown however narrow it is.
  for (Index branch = current_; tree_.extent(branch).depth >= top_; branch = tree_.extent(branch).parent) {
    const std::size_t level = tree_.extent(branch).depth;
    if (level < rows_.size() && std::ranges::count(rows_[level], branch, &Box::branch) > 0) break;
    draw_box(area.rows(static_cast<int>(level - top_), 1), box_of(branch));
  }
}

void Flame::step_down() {
  const std::uint32_t depth = tree_.extent(current_).depth;
  Index back = deepest_;
  while (tree_.extent(back).depth > depth + 1) back = tree_.extent(back).parent;
  if (back != current_ && tree_.extent(back).parent == current_) {
    current_ = back;
    return;
  }
  const auto [first, end] = tree_.children(current_);
  for (const Box& box : depth + 1 < rows_.size() ? rows_[depth + 1] : std::vector<Box>()) {
    if (box.branch >= first && box.branch < end) return move_to(box.branch);
  }
  if (first < end) move_to(first);
}

/// To the next box of the row, or where there is none, to a sibling that is too narrow or out of sight.
void Flame::step_aside(int direction) {
  if (current_ == 0) return;
  const FlameTree::Extent extent = tree_.extent(current_);
  if (extent.depth < rows_.size()) {
    const std::vector<Box>& row = rows_[extent.depth];
    const auto here = std::ranges::find(row, current_, &Box::branch);
    if (here != row.end() && here != (direction > 0 ? row.end() - 1 : row.begin()))
      return move_to(here[direction].branch);
  }
  const auto [first, end] = tree_.children(extent.parent);
  if (const Index sibling = current_ + direction; sibling >= first && sibling < end) move_to(sibling);
}

void Flame::look_at(Sight wanted, bool remembered) {
  const double whole = tree_.extent(0).weight;
  if (wanted.width >= whole) return zooms_.clear();
  if (wanted.width < 1e-12 * whole) return;
  wanted.from = std::clamp(wanted.from, 0.0, whole - wanted.width);
  if (!zooms_.empty() && (!remembered || (sight().from == wanted.from && sight().width == wanted.width)))
    zooms_.pop_back();
  zooms_.push_back(wanted);
}

void Flame::zoom_to_current() {
  const FlameTree::Extent extent = tree_.extent(current_);
  look_at({extent.offset, extent.weight}, true);
  top_ = extent.depth;
}

void Flame::scale_by(double factor) {
  const FlameTree::Extent extent = tree_.extent(current_);
  const Sight seen = sight();
  const double middle =
      (std::max(extent.offset, seen.from) + std::min(extent.offset + extent.weight, seen.from + seen.width)) /
      2;
  look_at({middle - seen.width * factor / 2, seen.width * factor}, false);
}

void Flame::pan(double part) {
  look_at({sight().from + part * sight().width, sight().width}, false);
  // The cursor stays in sight, on the nearest caller that is.
  while (current_ != 0) {
    const FlameTree::Extent extent = tree_.extent(current_);
    if (extent.offset < sight().from + sight().width && extent.offset + extent.weight > sight().from) break;
    current_ = deepest_ = extent.parent;
  }
}

Bindings Flame::bindings() {
  Bindings all{{"Enter z", "zoom", "zoom to the frame", [this] { zoom_to_current(); }}};
  if (!zooms_.empty())
    all.push_back({"Esc Backspace", "out", "back to the zoom before", [this] { zooms_.pop_back(); }});
  all.insert(all.end(), {{"+ =", "", "zoom in; - zooms out", [this] { scale_by(0.5); }},
                         {"-", "", "", [this] { scale_by(2); }},
                         {"a d", "", "pan left or right", {}},
                         {"0", "", "show everything", [this] { zooms_.clear(); }}});
  return all;
}

bool Flame::handle(const Key& key) {
  if (key.is("Left h Right l")) {
    step_aside(key.is("Left h") ? -1 : 1);
  } else if (key.is("a d")) {
    pan(key.is("a") ? -0.2 : 0.2);
  } else if (key.is("Click")) {
    const std::size_t depth = top_ + (key.row - place_.top);
    if (!place_.holds(key.row, key.column) || depth >= rows_.size()) return false;
    for (const Box& box : rows_[depth]) {
      if (key.column - place_.left >= box.first && key.column - place_.left < box.end) move_to(box.branch);
    }
  } else if (const std::optional<std::ptrdiff_t> rows = rows_moved(key, place_.height)) {
    for (std::ptrdiff_t step = 0; step < std::abs(*rows); ++step) {
      const Index before = current_;
      *rows > 0 ? step_down() : void(current_ = tree_.extent(current_).parent);
      if (current_ == before) break;
    }
  } else {
    return false;
  }
  return true;
}

std::string Flame::position() const {
  std::string text =
      zooms_.empty() ? "" : fmt::format("zoom {:.1f}×", tree_.extent(0).weight / zooms_.back().width);
  const std::size_t below = top_ + place_.height;
  if (top_ > 0) text += " ↑";
  if (below < rows_.size() && !rows_[below].empty()) text += " ↓";
  return text;
}

}  // namespace spent::terminal
