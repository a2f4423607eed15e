#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

/// Vectors with a value for each node of a tree. They are most of a profile's memory, so they grow by half
/// instead of doubling, and fit() frees their spare capacity once they are complete.
namespace spent {

template <class Item>
[[gnu::noinline]] void reserve_more(std::vector<Item>& column, std::size_t size) {
  if (size > column.capacity()) column.reserve(std::max(size, column.capacity() + column.capacity() / 2));
}

template <class Item>
[[gnu::always_inline]] inline void append_to(std::vector<Item>& column, Item item) {
  if (column.size() == column.capacity()) reserve_more(column, column.size() + 1);
  column.push_back(item);
}

/// The most items that item_at() adds beyond the one it is asked for.
constexpr std::size_t kLargestStep = 1024;

template <class Item>
[[gnu::noinline]] void extend_past(std::vector<Item>& column, std::size_t index) {
  const std::size_t size = index + 1 + std::min(index / 8, kLargestStep);
  reserve_more(column, size);
  column.resize(size);
}

/// The item at `index`, added as Item() if it is new. This may add items beyond it too: call fit() at the
/// end.
template <class Item>
Item& item_at(std::vector<Item>& column, std::size_t index) {
  if (index >= column.size()) extend_past(column, index);
  return column[index];
}

template <class Item>
void fit(std::vector<Item>& column, std::size_t size) {
  column.reserve(size);
  column.resize(size);
  if (column.capacity() > size + size / 16) column.shrink_to_fit();
}

}  // namespace spent
