#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace spent::formats::callgrind {

/// Which positions a cost line starts with, as "positions:" says.
struct Layout {
  static constexpr std::size_t kNoLines = SIZE_MAX;

  std::size_t positions = 1;
  std::size_t line_column = 0;

  bool operator==(const Layout&) const = default;
};

/// A line of the file, or several cost lines for the same line of source.
struct Line {
  std::string_view text;
  std::uint32_t offset = 0;  ///< From the first line scanned.
  bool has_costs = false;    ///< Whether it is a well-formed cost line; only then do the rest apply.
  bool relative = true;
  std::uint64_t source_line = 0;  ///< If relative, what to add to the one before, modulo 2^64.
  std::uint32_t first_count = 0;
  std::uint32_t count_size = 0;
};

/// Parses the numbers in a piece of a callgrind file. That is most of the work, and needs nothing from
/// the rest of the file but the layout.
class LineScanner {
 public:
  /// Blank lines and comments are left out.
  void scan(std::string_view text, const Layout& layout);

  const std::vector<Line>& lines() const { return lines_; }
  std::span<const double> counts(const Line& line) const {
    return std::span(counts_).subspan(line.first_count, line.count_size);
  }

 private:
  std::uint32_t count_index() const { return static_cast<std::uint32_t>(counts_.size()); }
  bool parse_costs(std::string_view text, Line& line);
  bool add_to_previous(const Line& line);

  Layout layout_;
  std::vector<Line> lines_;
  std::vector<double> counts_;
};

}  // namespace spent::formats::callgrind
