#include "terminal/ui/table_list.h"

#include <algorithm>

#include "terminal/ui/printed.h"

namespace spent::terminal {

void TableList::show(views::Table table, const std::function<bool(std::size_t)>& wanted) {
  table_ = std::move(table);
  block_.clear();
  shown_.reset();
  if (!wanted) return;
  shown_.emplace();
  for (std::size_t row = 0; row < table_.size; ++row) {
    if (wanted(row)) shown_->push_back(row);
  }
}

void TableList::move_to(const std::function<bool(std::size_t)>& passes) {
  std::size_t index = 0;
  while (index < size() && !passes(row_at(index))) ++index;
  cursor_.move_to(index < size() ? index : 0);
}

std::optional<std::size_t> TableList::current() const {
  if (size() == 0) return std::nullopt;
  return row_at(std::min(cursor_.index(), size() - 1));
}

void TableList::draw(const Area& area) {
  // Rows are laid out a block at a time, so that the columns do not shift with each step.
  constexpr std::size_t kSpareRows = 40;
  const Area body = area.rows_from(1);
  cursor_.fit(body, size());
  if (size() == 0) return;
  if (block_.empty() || block_width_ != area.width || cursor_.top() < first_ ||
      cursor_.end() >= first_ + block_.size()) {
    first_ = cursor_.top() - std::min(cursor_.top(), kSpareRows);
    block_width_ = area.width;
    block_ = printed(area.width - 1,
                     views::Table{table_.columns, std::min(size(), cursor_.end() + kSpareRows) - first_,
                                  [this](std::size_t row) {
                                    return table_.cells_with(&views::Column::heading, row_at(first_ + row));
                                  }});
  }
  area.put(0, 1, block_.front());
  for (std::size_t index = cursor_.top(); index < cursor_.end(); ++index)
    body.put(static_cast<int>(index - cursor_.top()), 1, block_[1 + index - first_]);
  body.point_at(cursor_.row());
}

}  // namespace spent::terminal
