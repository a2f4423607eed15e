#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <tuple>
#include <type_traits>
#include <vector>

namespace spent {

/// The indexes below `size` in the order of key(index), and equal keys in their own order. Timelines come as
/// a few runs that rise already, one for each track or block, so this merges the runs instead of sorting.
template <class KeyOf>
std::vector<std::uint32_t> rising_order(std::size_t size, KeyOf key) {
  struct Run {
    std::invoke_result_t<KeyOf, std::size_t> key;  ///< Of `next`.
    std::uint32_t next;
    std::uint32_t end;

    bool operator>(const Run& other) const { return std::tie(key, next) > std::tie(other.key, other.next); }
  };
  std::vector<Run> waiting;
  for (std::uint32_t index = 0; index < size; ++index) {
    if (index == 0 || key(index) < key(index - 1)) waiting.push_back({key(index), index, index});
    ++waiting.back().end;
  }
  std::stable_sort(waiting.begin(), waiting.end(), std::greater());

  // A run joins the heap only when its turn comes, so the heap holds just those that overlap.
  std::vector<Run> heap;
  std::vector<std::uint32_t> order;
  order.reserve(size);
  while (!heap.empty() || !waiting.empty()) {
    if (heap.empty() || (!waiting.empty() && heap.front() > waiting.back())) {
      heap.push_back(waiting.back());
      waiting.pop_back();
    } else {
      std::pop_heap(heap.begin(), heap.end(), std::greater());
    }
    Run& run = heap.back();
    const auto leads = [&] {
      return (heap.size() == 1 || heap.front() > run) && (waiting.empty() || waiting.back() > run);
    };
    do {
      order.push_back(run.next++);
      if (run.next < run.end) run.key = key(run.next);
    } while (run.next < run.end && leads());
    if (run.next == run.end) {
      heap.pop_back();
    } else {
      std::push_heap(heap.begin(), heap.end(), std::greater());
    }
  }
  return order;
}

}  // namespace spent
