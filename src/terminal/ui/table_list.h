#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "terminal/ui/cursor.h"
#include "views/table.h"

namespace spent::terminal {

/// A table of any length with a cursor. Only the rows near those in sight are made.
class TableList {
 public:
  /// Shows the rows that are `wanted`, or all. The cursor stays where it is.
  void show(views::Table table, const std::function<bool(std::size_t row)>& wanted = {});
  /// Puts the cursor on the first row shown that passes, or else on the first.
  void move_to(const std::function<bool(std::size_t row)>& passes);
  /// Of the table's rows; nothing if none is shown.
  std::optional<std::size_t> current() const;
  std::size_t size() const { return shown_ ? shown_->size() : table_.size; }

  void draw(const Area& area);
  bool handle(const Key& key) { return cursor_.handle(key); }
  std::string position() const { return cursor_.position(); }

 private:
  std::size_t row_at(std::size_t index) const { return shown_ ? (*shown_)[index] : index; }

  views::Table table_;
  std::optional<std::vector<std::size_t>> shown_;
  Cursor cursor_;
  Lines block_;  ///< The heading, and the rows from first_ on.
  std::size_t first_ = 0;
  int block_width_ = 0;
};

}  // namespace spent::terminal
