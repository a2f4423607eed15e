#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/accounting/sacct_columns.h"

namespace spent::formats::accounting {

/// One job or step in sacct's words, whichever of Slurm's formats it came from. It is a text with one byte
/// between its fields, and where each ends, so that a field that is not asked for costs nothing.
class SacctRow {
 public:
  bool has(Column column) const { return places_[index(column)] != 0; }
  /// Empty if there is no such column.
  std::string_view operator[](Column column) const {
    const std::uint32_t* end = &ends_[places_[index(column)]];
    const std::uint32_t start = end[0] + 1;
    return {text_ + start, end[1] - start};
  }
  /// Whether sacct cut the value to fit its width.
  bool is_cut(Column column) const { return cut_[index(column)]; }

  void place(Column column, std::size_t field) {
    places_[index(column)] = static_cast<std::uint16_t>(field + kBeforeFirst);
  }
  void set_cut(Column column, bool is_cut) { cut_[index(column)] = is_cut; }

  /// For a line that outlives the row's values, and whose fields' ends the caller writes into the result.
  std::span<std::uint32_t> point_at(const char* line, std::size_t room) {
    text_ = line;
    ends_.resize(kBeforeFirst + 1 + room);
    return std::span(ends_).subspan(kBeforeFirst + 1);
  }

  // For fields that are copied, one by one.
  void clear_fields() {
    copied_.clear();
    ends_.resize(kBeforeFirst + 1);
  }
  /// Returns its number.
  std::size_t add_field(std::string_view value) {
    ends_.push_back(static_cast<std::uint32_t>(copied_.append(value).size()));
    text_ = copied_.append(1, '|').data();
    return ends_.size() - kBeforeFirst - 2;
  }

 private:
  static constexpr std::size_t index(Column column) { return static_cast<std::size_t>(column); }
  static constexpr auto kColumns = static_cast<std::size_t>(Column::count);
  static constexpr std::size_t kBeforeFirst = 2;

  const char* text_ = "";
  /// First an empty field, for the columns that are missing, and an end that lets the first field start at 0.
  std::vector<std::uint32_t> ends_{UINT32_MAX, 0, UINT32_MAX};
  std::array<std::uint16_t, kColumns> places_{};
  std::bitset<kColumns> cut_;
  std::string copied_;
};

}  // namespace spent::formats::accounting
