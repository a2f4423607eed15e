#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace spent::profile {

/// An amount that is spread evenly over a stretch of time, in microseconds.
struct Stretch {
  double from = 0;
  double to = 0;
  double amount = 0;
};

/// Divides a stretch of time into equal slices.
class Grid {
 public:
  /// As fine as a recording's usage, and no finer than a screen can show.
  static Grid for_usage(double from, double to) {
    constexpr double kShortestSlice = 20'000;
    constexpr double kMostSlices = 2000;
    return {from, to, static_cast<std::size_t>(std::clamp((to - from) / kShortestSlice, 1.0, kMostSlices))};
  }
  Grid(double from, double to, std::size_t size)
      : from_(from), width_(std::max(to - from, 1.0) / static_cast<double>(size)), size_(size) {}

  std::size_t size() const { return size_; }
  double width() const { return width_; }
  double start(std::size_t slice) const { return from_ + width_ * static_cast<double>(slice); }
  /// A time outside the grid is in the nearest slice.
  std::size_t slice_of(double time) const {
    return static_cast<std::size_t>(std::clamp((time - from_) / width_, 0.0, static_cast<double>(size_ - 1)));
  }

  /// Calls visit(slice, fraction) for each slice that the stretch touches. The fractions add up to 1.
  template <class Visit>
  void divide(double from, double to, Visit visit) const {
    const std::size_t last = slice_of(to);
    double done = 0;
    for (std::size_t slice = slice_of(from); slice < last; ++slice) {
      const double reached = std::clamp((start(slice + 1) - from) / (to - from), done, 1.0);
      visit(slice, reached - done);
      done = reached;
    }
    visit(last, 1 - done);
  }
  void spread(const Stretch& stretch, std::vector<double>& sums) const {
    divide(stretch.from, stretch.to,
           [&](std::size_t slice, double fraction) { sums[slice] += fraction * stretch.amount; });
  }

 private:
  double from_;
  double width_;
  std::size_t size_;
};

}  // namespace spent::profile
