#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/accounting/sacct_row.h"

namespace spent::formats::accounting {

/// How the lines under one header divide into fields.
class SacctLayout {
 public:
  enum class Split : std::uint8_t { whole, continues, wrong_count };

  /// Nothing unless `line` names a job id and another of sacct's columns, or three of the others.
  static std::optional<SacctLayout> of_header(std::string_view line);
  /// The 26 columns of Open XDMoD's export, which has no header, if `line` looks like one of its rows.
  static std::optional<SacctLayout> of_xdmod_row(std::string_view line);

  /// A fixed-width header is followed by a line of dashes, which gives the columns.
  bool needs_ruler() const { return delimiter_ == ' ' && widths_.empty(); }
  /// False if `line` is no such line.
  bool take_ruler(std::string_view line);

  bool has(Column column) const { return row_.has(column); }
  const std::string& header() const { return header_; }
  std::size_t columns() const { return columns_; }

  /// Divides a row. `continues` means that it stops inside free text, which can hold a line end.
  Split split(std::string_view row);
  /// Takes the first line of `text`, and divides it if that is plain: it has one delimiter for each column,
  /// no quotes, and no space around a value. Then only row() is set.
  bool take_plain_row(std::string_view& text);
  // Of the row last split, while its text lives:
  const SacctRow& row() const { return row_; }
  bool is_blank_row() const;
  /// Whether its surplus delimiters could as well be in another column, which would change what is read.
  bool is_ambiguous() const { return ambiguous_; }

 private:
  struct Width {
    std::size_t start;
    std::size_t size;
  };

  std::size_t name_columns(const std::vector<std::string_view>& names);
  Split split_fields(std::string_view row);
  bool split_delimited(std::string_view row);
  Split split_fixed(std::string_view row);
  void rejoin_lists();
  void absorb(std::size_t position, std::size_t count);
  void absorb_surplus();
  void absorb_into_free_text();
  bool may_continue() const;

  char delimiter_ = '|';
  bool quotes_ = false;
  std::string header_;
  std::size_t columns_ = 0;
  std::array<std::optional<std::size_t>, static_cast<std::size_t>(Column::count)> positions_;
  std::vector<std::pair<Column, std::size_t>> read_;  ///< The same, as a list.
  std::vector<Shape> shapes_;                         ///< Of each column, read or not.
  std::vector<std::size_t> free_text_;                ///< The positions of those that can hold anything.
  std::vector<Width> widths_;
  std::vector<std::string_view> fields_;

  SacctRow row_;
  bool row_was_quoted_ = false;
  bool ambiguous_ = false;
  std::string unquoted_;
};

}  // namespace spent::formats::accounting
