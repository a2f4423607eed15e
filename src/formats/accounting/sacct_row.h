#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "formats/accounting/sacct_columns.h"

namespace spent::formats::accounting {

/// One job or step in sacct's words, whichever of Slurm's formats it came from.
class SacctRow {
 public:
  bool has(Column column) const { return present_[index(column)]; }
  /// Empty if there is no such column.
  std::string_view operator[](Column column) const { return values_[index(column)]; }
  /// Whether sacct cut the value to fit its width.
  bool is_cut(Column column) const { return cut_[index(column)]; }

  void add_column(Column column) { present_[index(column)] = true; }
  /// The text must live for as long as the row is read.
  void set(Column column, std::string_view value) { values_[index(column)] = value; }
  void set_cut(Column column, bool is_cut) { cut_[index(column)] = is_cut; }

 private:
  static constexpr std::size_t index(Column column) { return static_cast<std::size_t>(column); }
  static constexpr auto kColumns = static_cast<std::size_t>(Column::count);

  std::array<std::string_view, kColumns> values_;
  std::bitset<kColumns> present_;
  std::bitset<kColumns> cut_;
};

}  // namespace spent::formats::accounting
