#include "profile/covered_sums.h"

#include <utility>

namespace spent::profile {

std::vector<double> CoveredSums::sums() && {
  std::vector<double> sums;
  sums.reserve(leaves_);
  for (std::size_t node = 1; node < nodes_.size(); ++node) {
    pass_on(node);
    nodes_[node].for_all += nodes_[node / 2].for_all;
    if (node >= leaves_) sums.push_back(nodes_[node].for_all);
  }
  return sums;
}

// This recurses only as deep as the logarithm of the number of places.
void CoveredSums::change(const Change& by, std::size_t node, std::size_t first, std::size_t end) {
  if (by.end <= first || end <= by.first) return;
  pass_on(node);
  if (by.first <= first && end <= by.end) {
    nodes_[node].covers += by.covers;
    return;
  }
  const std::size_t middle = (first + end) / 2;
  change(by, 2 * node, first, middle);
  change(by, 2 * node + 1, middle, end);
}

void CoveredSums::pass_on(std::size_t node) {
  const double value = std::exchange(nodes_[node].for_covered, 0);
  if (nodes_[node].covers > 0) {
    nodes_[node].for_all += value;
  } else if (node < leaves_) {
    nodes_[2 * node].for_covered += value;
    nodes_[2 * node + 1].for_covered += value;
  }
}

}  // namespace spent::profile
