#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "jobs/usage.h"

/// Sums of jobs that each cover many nodes or days, without a visit to each of those for each job.
namespace spent::jobs {

/// A job on the values from `first` up to but not including `end`.
struct Stretch {
  const Job* job;
  std::uint64_t first;
  std::uint64_t end;
  double density;
};

/// The waits of some of a fixed set of jobs, which come and go.
class PresentWaits {
 public:
  PresentWaits(std::span<const Stretch> stretches, WaitOf wait);

  /// `change` is 1 or -1.
  void count(const Job& job, int change);
  /// Of these and the `others`, which must be sorted.
  Waits with(std::span<const double> others) const;

 private:
  double at_rank(std::size_t rank, std::span<const double> others) const;

  WaitOf wait_;
  std::vector<double> values_;       ///< Each once, in order.
  std::vector<std::uint32_t> tree_;  ///< A Fenwick tree of how many have each.
  std::size_t size_ = 0;
};

/// Values that all have the same jobs.
struct Segment {
  std::uint64_t first;
  std::uint64_t end;
  const Usage& usage;  ///< On a value of weight 1.
  const PresentWaits& waits;
  const PresentWaits& eligible_waits;
};

/// Visits in order each segment that has any job.
void sweep(std::span<const Stretch> stretches, const Tariff& tariff,
           const std::function<void(const Segment&)>& visit);

}  // namespace spent::jobs
