#include "terminal/profile/source_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "views/profile/columns.h"

namespace spent::terminal {
namespace {

constexpr int kWidthForSelf = 72;
constexpr int kWidthForBar = 100;
constexpr int kHeatBar = 8;

Paint heat_of(double fraction) {
  return fraction >= 0.5   ? Paint::bad
         : fraction >= 0.1 ? Paint::warning
         : fraction > 0    ? Paint::good
                           : Paint::plain;
}

std::string columns_for(int width, std::string_view self, std::string_view total, int figure) {
  return (width >= kWidthForSelf ? fmt::format("{:>{}} ", self, figure) : "") +
         fmt::format("{:>{}} ", total, figure);
}

}  // namespace

bool SourceView::follow() {
  const bool new_profile = follower_.profile_changed();
  if (!follower_.selection_changed()) return file_.valid();
  const Spot place = model_.place();
  reached_ = place.function;
  if (place.file.valid() &&
      (new_profile || place.file != file_ || !std::ranges::binary_search(lines_, place.line))) {
    lines_.resize(model_.source(place.file).lines.size());
    std::iota(lines_.begin(), lines_.end(), 1);
    std::vector<std::uint32_t> beyond{place.line};
    for (const auto& [line, cost] : model_.figures().lines_of(place.file)) beyond.push_back(line);
    std::ranges::sort(beyond);
    for (const std::uint32_t line : beyond) {
      if (lines_.empty() || line > lines_.back()) lines_.push_back(line);
    }
    cursor_ = {};
    shift_ = 0;
  }
  file_ = place.file;
  cursor_.move_to(std::ranges::lower_bound(lines_, place.line) - lines_.begin());
  return file_.valid();
}

void SourceView::move_to(std::size_t index) {
  cursor_.move_to(index);
  reached_ = {};
  follower_.select({.file = file_, .line = line()});
}

bool SourceView::handle(const Key& key) {
  constexpr int kShift = 16;
  if (!file_.valid()) return false;
  if (key.is("Left h Right l")) {
    shift_ = std::max(0, shift_ + (key.is("Left h") ? -kShift : kShift));
    return true;
  }
  if (!cursor_.handle(key)) return false;
  reached_ = {};
  follower_.select({.file = file_, .line = line()});
  return true;
}

Line SourceView::title() {
  const std::string_view name = model_.symbols()[file_];
  Line title{{elide_middle(visible(name.empty() ? "(console)" : name), 50), Paint::plain, true}};
  if (reached_.valid())
    title.push_back(
        {fmt::format(" · line {} leads to {}", line(), views::shown_name(model_.symbols(), reached_)),
         Paint::dim});
  return title;
}

Line SourceView::gutter(std::uint32_t line, int width) {
  Figures& figures = model_.figures();
  const profile::Cost* found = figures.cost_of(file_, line);
  const profile::Cost cost = found == nullptr ? profile::Cost() : *found;
  const auto figure = [&](double value, bool estimated) {
    return value == 0 ? "" : figures.amount(value, estimated);
  };
  const double fraction = std::abs(share(cost.total, figures.total));
  return {{columns_for(width, figure(cost.self, cost.self_estimated), figure(cost.total, cost.estimated),
                       figures.amount_width())},
          {fmt::format("{:>6} ", cost.total == 0 ? "" : figures.percent(cost.total)) +
               (width >= kWidthForBar ? views::bar(fraction, kHeatBar) : ""),
           heat_of(fraction), fraction >= 0.1},
          {fmt::format("{:>{}} ", line, std::max<std::size_t>(4, std::to_string(lines_.back()).size())),
           Paint::dim}};
}

Line SourceView::code(std::uint32_t line) {
  constexpr std::size_t kTab = 4;
  constexpr std::size_t kLongest = 4000;  // In bytes. Minified code has lines of megabytes.
  const std::vector<std::string_view>& text = model_.source(file_).lines;
  if (line > text.size()) return {};
  const std::string_view whole = text[line - 1].substr(0, kLongest);
  Line spans;
  std::size_t done = 0;
  std::size_t column = 0;
  const auto paint_to = [&](std::size_t end, Paint paint) {
    for (std::string_view rest = whole.substr(done, std::max(end, done) - done); !rest.empty();) {
      const bool tabbed = contains(rest, "\t");
      std::string part = visible(take_until(rest, '\t'));
      if (tabbed) part.append(kTab - (column + display_width(part)) % kTab, ' ');
      column += display_width(part);
      spans.push_back({std::move(part), paint});
    }
    done = std::max(end, done);
  };
  Figures& figures = model_.figures();
  const std::vector<profile::Piece>& pieces = figures.pieces();
  const auto offset = [&](std::uint32_t at) {
    return offset_of_column(whole, at, figures.profile.column_unit);
  };
  for (auto piece = std::ranges::lower_bound(pieces, std::pair(std::size_t{file_}, line), {},
                                             [](const profile::Piece& each) {
                                               return std::pair(std::size_t{each.range.file},
                                                                each.range.end_line);
                                             });
       piece != pieces.end() && piece->range.file == file_ && piece->range.line <= line; ++piece) {
    paint_to(piece->range.line < line ? 0 : offset(piece->range.column), Paint::plain);
    paint_to(piece->range.end_line > line ? whole.size() : offset(piece->range.end_column),
             heat_of(share(piece->total, figures.total)));
  }
  const profile::Cost* cost = pieces.empty() ? figures.cost_of(file_, line) : nullptr;
  const double fraction = cost == nullptr ? 0 : share(cost->total, figures.total);
  paint_to(whole.size(), fraction >= 0.1 ? heat_of(fraction) : Paint::plain);
  return spans;
}

void SourceView::draw(const Area& area, bool preview) {
  area.rule(0, title());
  int used = 1;
  if (const std::string& remark = model_.source(file_).remark; !remark.empty()) {
    if (preview) area.put(used++, 1, Span{remark, Paint::warning});
    if (!preview) used += area.paragraph(used, remark, Paint::warning);
  }
  if (!preview) {
    area.put(used++, 1,
             Span{fmt::format("{}{:>6} {:{}}line",
                              columns_for(area.width, "self", "total", model_.figures().amount_width()), "%",
                              "", area.width >= kWidthForBar ? kHeatBar : 0),
                  Paint::dim});
  }
  const Area body = area.rows_from(used);
  cursor_.fit(body, lines_.size());
  for (std::size_t index = cursor_.top(); index < cursor_.end(); ++index) {
    const int row = static_cast<int>(index - cursor_.top());
    Line text = code(lines_[index]);
    if (preview && index == cursor_.index()) {
      for (Span& span : text) span.bold = true;
      body.put(row, 0, Span{"›", Paint::accent, true});
    }
    body.columns_from(
            body.put(row, 1, gutter(lines_[index], preview && area.width < kWidthForBar ? 0 : area.width)))
        .put(row, -shift_, text);
  }
  if (!preview) body.point_at(cursor_.row());
}

}  // namespace spent::terminal
