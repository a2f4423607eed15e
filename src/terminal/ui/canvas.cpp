#include "terminal/ui/canvas.h"

#include <utf8proc.h>

#include <algorithm>

#include "base/text.h"

namespace spent::terminal {
namespace {

std::u32string code_points(std::string_view text) {
  const std::string shown = visible(text);
  std::u32string codes;
  for (std::size_t at = 0; at < shown.size();) {
    std::int32_t code = '?';
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(shown.data() + at),
                                         static_cast<utf8proc_ssize_t>(shown.size() - at), &code);
    at += std::max<utf8proc_ssize_t>(length, 1);
    codes.push_back(static_cast<char32_t>(code));
  }
  return codes;
}

char32_t lower_case(char32_t code) { return utf8proc_tolower(static_cast<std::int32_t>(code)); }

}  // namespace

std::string text_of(const Line& line) {
  std::string text;
  for (const Span& span : line) text += span.text;
  return text;
}

int width_of(std::string_view text) { return static_cast<int>(display_width(visible(text))); }
int width_of(const Line& line) { return width_of(text_of(line)); }

Area Area::rows(int first, int count) const {
  Area part = *this;
  first = std::clamp(first, 0, height);
  part.top += first;
  part.height = std::clamp(count, 0, height - first);
  return part;
}

Area Area::columns(int first, int count) const {
  Area part = *this;
  first = std::clamp(first, 0, width);
  part.left += first;
  part.width = std::clamp(count, 0, width - first);
  return part;
}

/// Half of a wide character cannot stay.
void Area::set(int row, int column, const Cell& cell) const {
  if (column < 0 || column >= width) return;
  const int at = left + column;
  Cell* cells = &canvas_->at(top + row, 0);
  if (cell.code != 0 && cells[at].code == 0 && at > 0) cells[at - 1].code = ' ';
  if (at + 1 < canvas_->width && cells[at + 1].code == 0) cells[at + 1].code = ' ';
  cells[at] = cell;
}

int Area::put(int row, int column, const Span& span) const {
  if (row < 0 || row >= height || column > width) return column;
  for (const char32_t code : code_points(span.text)) {
    const int columns = utf8proc_charwidth(static_cast<std::int32_t>(code));
    if (columns == 0) {
      if (column > 0) canvas_->at(top + row, left + column - 1).accent = code;
      continue;
    }
    if (column + columns > width) {
      set(row, width - 1, {U'…', 0, span.paint, span.bold});
      return width + 1;
    }
    if (column >= 0) {
      set(row, column, {code, 0, span.paint, span.bold});
      if (columns == 2) set(row, column + 1, {0, 0, span.paint, span.bold});
    }
    column += columns;
  }
  return column;
}

int Area::put(int row, int column, const Line& line) const {
  for (const Span& span : line) column = put(row, column, span);
  return column;
}

int Area::paragraph(int row, std::string_view text, Paint paint) const {
  const std::vector<std::string> lines = wrap(text, std::clamp(width - 2, 1, 100));
  for (const std::string& line : lines) put(row++, 1, Span{line, paint});
  return static_cast<int>(lines.size());
}

void Area::rule(int row, const Line& title) const {
  if (row < 0 || row >= height) return;
  for (int column = 0; column < width; ++column) set(row, column, {U'─', 0, Paint::dim});
  if (!title.empty()) put(row, put(row, put(row, 1, Span{" "}), title), Span{" "});
}

void Area::clear() const {
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) set(row, column, {});
  }
}

void Area::tint(int row, Paint paint) const {
  if (row < 0 || row >= height) return;
  for (int column = 0; column < width; ++column) canvas_->at(top + row, left + column).paint = paint;
}

void Area::point_at(int row) const {
  put(row, 0, Span{">"});
  tint(row, Paint::selected);
}

void Area::mark(std::string_view text) const {
  std::u32string wanted = code_points(text);
  std::ranges::transform(wanted, wanted.begin(), lower_case);
  for (int row = 0; row < height && width > 0 && !wanted.empty(); ++row) {
    Cell* cells = &canvas_->at(top + row, left);
    std::u32string shown;
    for (int column = 0; column < width; ++column)
      shown.push_back(cells[column].paint < Paint::bar ? lower_case(cells[column].code) : 0);
    for (std::size_t at = shown.find(wanted); at != std::u32string::npos; at = shown.find(wanted, at + 1)) {
      for (std::size_t column = at; column < at + wanted.size(); ++column) cells[column].paint = Paint::match;
    }
  }
}

}  // namespace spent::terminal
