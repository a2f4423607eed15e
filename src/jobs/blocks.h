#pragma once

#include <cstddef>
#include <vector>

namespace spent::jobs {

/// A list that grows without moving its items. A vector would briefly need three times their size.
template <class Item>
class Blocks {
 public:
  std::size_t size() const { return size_; }
  Item& operator[](std::size_t index) { return blocks_[index / kItems][index % kItems]; }
  const Item& operator[](std::size_t index) const { return blocks_[index / kItems][index % kItems]; }

  void push_back(const Item& item) {
    if (size_ == blocks_.size() * kItems) blocks_.emplace_back().reserve(kItems);
    blocks_[size_++ / kItems].push_back(item);
  }
  void pop_back() { blocks_[--size_ / kItems].pop_back(); }

 private:
  static constexpr std::size_t kItems = 1024;

  std::vector<std::vector<Item>> blocks_;
  std::size_t size_ = 0;
};

}  // namespace spent::jobs
