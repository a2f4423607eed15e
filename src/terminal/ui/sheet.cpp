#include "terminal/ui/sheet.h"

#include <fmt/core.h>

#include <algorithm>

#include "terminal/ui/cursor.h"

namespace spent::terminal {

void Sheet::clear() {
  lines_.clear();
  links_.clear();
}

void Sheet::add(const Lines& lines) { lines_.insert(lines_.end(), lines.begin(), lines.end()); }

void Sheet::add(const Lines& lines, Link link) {
  if (!lines.empty()) links_.push_back({std::move(link), lines_.size(), lines_.size() + lines.size()});
  add(lines);
}

void Sheet::add_gap() {
  if (!lines_.empty() && !lines_.back().empty()) lines_.emplace_back();
}

void Sheet::add_part(const Lines& lines) {
  if (!lines.empty()) add_gap();
  add(lines);
}

void Sheet::move_to(std::size_t link) {
  current_ = link;
  follows_ = true;
}

void Sheet::open() const {
  if (current_ >= links_.size()) return;
  const Link link = links_[current_];  // It may lay the sheet out again.
  if (link.select) link.select();
  if (link.open) link.open();
}

void Sheet::choose(std::size_t link) {
  move_to(link);
  if (links_[link].select) links_[link].select();
}

void Sheet::scroll(std::ptrdiff_t rows) {
  top_ = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(top_) + rows, 0,
                                    std::max(0, height() - place_.height));
}

bool Sheet::in_sight(std::size_t link) const {
  return links_[link].end > top_ && links_[link].first < top_ + place_.height;
}

void Sheet::draw(const Area& area) {
  place_ = area;
  if (!links_.empty()) current_ = std::min(current_, links_.size() - 1);
  if (follows_ && !links_.empty()) {
    const Placed& link = links_[current_];
    top_ = std::max(top_, link.end - std::min<std::size_t>(link.end, area.height));
    top_ = std::min(top_, link.first - std::min<std::size_t>(link.first, area.height > 4 ? 1 : 0));
  }
  follows_ = false;
  scroll(0);
  for (int row = 0; row < area.height && top_ + row < lines_.size(); ++row) {
    const std::size_t line = top_ + row;
    area.put(row, 1, lines_[line]);
    if (links_.empty() || line < links_[current_].first || line >= links_[current_].end) continue;
    line == links_[current_].first ? area.point_at(row) : area.tint(row, Paint::selected);
  }
}

bool Sheet::handle(const Key& key) {
  if (key.is("Click")) {
    const std::size_t line = top_ + (key.row - place_.top);
    const auto link = std::ranges::upper_bound(links_, line, {}, &Placed::end);
    if (!place_.holds(key.row, key.column) || link == links_.end() || link->first > line) return false;
    choose(link - links_.begin());
    return true;
  }
  const std::optional<std::ptrdiff_t> rows = rows_moved(key, place_.height);
  if (!rows) return false;
  if (const std::size_t next = current_ + *rows;
      std::abs(*rows) == 1 && next < links_.size() && in_sight(current_)) {
    // Text between two links that are far apart is scrolled through, not jumped over.
    const auto distance = std::abs(static_cast<std::ptrdiff_t>(links_[next].first - links_[current_].first));
    if (distance < place_.height || in_sight(next)) {
      choose(next);
      return true;
    }
  }
  const std::size_t before = top_;
  scroll(*rows);
  if (links_.empty() || (in_sight(current_) && (top_ != before || std::abs(*rows) == 1))) return true;
  std::optional<std::size_t> nearest;
  for (std::size_t link = 0; link < links_.size(); ++link) {
    if (in_sight(link) && (!nearest || *rows > 0)) nearest = link;
  }
  if (nearest) choose(*nearest);
  follows_ = false;
  return true;
}

bool Sheet::find(const Search& search, Step step) {
  const std::size_t from = found_ >= top_ && found_ < top_ + place_.height ? found_ : top_;
  const auto found = find_from(from, step, lines_.size(),
                               [&](std::size_t line) { return search.finds(text_of(lines_[line])); });
  if (!found) return false;
  found_ = *found;
  const auto link = std::ranges::upper_bound(links_, found_, {}, &Placed::end);
  if (link != links_.end() && link->first <= found_) choose(link - links_.begin());
  if (found_ < top_ || found_ >= top_ + place_.height)
    top_ = found_ - std::min<std::size_t>(found_, place_.height / 3);
  return true;
}

std::string Sheet::position() const {
  if (height() <= place_.height) return "";
  const std::size_t below = lines_.size() - std::min(lines_.size(), top_ + place_.height);
  return below == 0 ? "end" : fmt::format("↓ {} more", below);
}

}  // namespace spent::terminal
