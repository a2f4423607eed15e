#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// The interactive view. Panes draw on a Canvas and take Keys, and only tty.cpp knows the terminal.
namespace spent::terminal {

/// What a cell means; the terminal chooses its colours. From `bar` on, each has a background.
enum class Paint : std::uint8_t {
  plain,
  dim,
  accent,
  good,
  warning,
  bad,
  bar,
  selected,
  match,
  own_1,  ///< The four shades of the user's own frames.
  own_2,
  own_3,
  own_4,
  library_1,
  library_2,
  overhead,
  neutral,
  more,
  much_more,
  less,
  much_less,
};

struct Span {
  std::string text;
  Paint paint = Paint::plain;
  bool bold = false;
};
using Line = std::vector<Span>;
using Lines = std::vector<Line>;

std::string text_of(const Line& line);
int width_of(std::string_view text);
int width_of(const Line& line);

struct Cell {
  char32_t code = ' ';  ///< 0 in the second half of a wide character.
  char32_t accent = 0;  ///< A combining mark.
  Paint paint = Paint::plain;
  bool bold = false;

  bool operator==(const Cell&) const = default;
};

struct Canvas {
  Canvas(int columns, int rows)
      : width(columns), height(rows), cells(static_cast<std::size_t>(columns) * rows) {}

  Cell& at(int row, int column) { return cells[static_cast<std::size_t>(row) * width + column]; }
  const Cell& at(int row, int column) const { return cells[static_cast<std::size_t>(row) * width + column]; }

  int width;
  int height;
  std::vector<Cell> cells;
};

/// A rectangle of the screen.
struct Place {
  int top = 0;
  int left = 0;
  int height = 0;
  int width = 0;

  bool holds(int row, int column) const {
    return row >= top && row < top + height && column >= left && column < left + width;
  }
};

/// A part of a canvas to draw in. Rows and columns count from its corner, and nothing spills out of it.
class Area : public Place {
 public:
  explicit Area(Canvas& canvas) : Place{0, 0, canvas.height, canvas.width}, canvas_(&canvas) {}

  Area rows(int first, int count) const;
  Area rows_from(int first) const { return rows(first, height - first); }
  Area columns(int first, int count) const;
  Area columns_from(int first) const { return columns(first, width - first); }

  /// Spells out control characters, and ends with "…" if there is no room. Returns the column after it.
  int put(int row, int column, const Span& span) const;
  int put(int row, int column, const Line& line) const;
  /// Running text, wrapped. Returns the number of its rows.
  int paragraph(int row, std::string_view text, Paint paint = Paint::dim) const;
  /// A line across the area, with a title in it.
  void rule(int row, const Line& title) const;
  void clear() const;
  /// Repaints a row and keeps its text.
  void tint(int row, Paint paint) const;
  /// Shows a row as the one that the cursor is on. Its first column is for the mark.
  void point_at(int row) const;
  /// Highlights this text, in any case, wherever it stands on the plain background.
  void mark(std::string_view text) const;

 private:
  void set(int row, int column, const Cell& cell) const;

  Canvas* canvas_;
};

}  // namespace spent::terminal
