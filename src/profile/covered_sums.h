#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace spent::profile {

/// A sum for each of a row of places, some of which lie under covers that come and go. Every step takes time
/// with the logarithm of the number of places, however many it concerns, and none subtracts, so a place that
/// got nothing has exactly 0.
class CoveredSums {
 public:
  explicit CoveredSums(std::size_t places) : leaves_(std::bit_ceil(places)), nodes_(2 * leaves_) {}

  /// Of the places from `first` up to `end`.
  void cover(std::size_t first, std::size_t end) { change({first, end, 1}, 1, 0, leaves_); }
  void uncover(std::size_t first, std::size_t end) { change({first, end, -1}, 1, 0, leaves_); }
  /// Adds to each place that is covered, once.
  void add_to_covered(double value) { nodes_[1].for_covered += value; }

  /// For each place, and perhaps some beyond them.
  std::vector<double> sums() &&;

 private:
  /// Of a binary tree over the places. The halves of node n are 2n and 2n + 1.
  struct Node {
    std::int32_t covers = 0;  ///< Those that lie over all of it, but not over all of its parent.
    double for_covered = 0;   ///< Still to be passed on to its covered places.
    double for_all = 0;
  };
  struct Change {
    std::size_t first;
    std::size_t end;
    std::int32_t covers;
  };

  void change(const Change& by, std::size_t node, std::size_t first, std::size_t end);
  void pass_on(std::size_t node);

  std::size_t leaves_;
  std::vector<Node> nodes_;
};

}  // namespace spent::profile
