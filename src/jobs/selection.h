#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/threads.h"
#include "jobs/ledger.h"

namespace spent::jobs {

/// Which jobs to look at. A job must pass every member that is set, by matching any one of its values.
struct Filter {
  /// Whole ids, or their starts: `12` is also `12.server`, and every element of the array 12.
  std::vector<std::string> ids;
  std::vector<std::string> users;
  std::vector<std::string> groups;
  std::vector<std::string> accounts;
  std::vector<std::string> queues;
  std::vector<std::string> qos;
  std::vector<Outcome> outcomes;
  std::string name;  ///< The job's name, or a regular expression that matches all of it.
  std::optional<Instant> since;
  std::optional<Instant> until;  ///< Exclusive.

  bool operator==(const Filter&) const = default;
};

/// The names of a job that a filter looks at. Throws as Selection does.
std::vector<Name Job::*> names_tested(const Filter& filter);

/// The jobs of a ledger that pass a filter, in the ledger's order. The ledger must outlive it.
class Selection {
 public:
  /// Throws UsageError if the name is no valid expression.
  explicit Selection(const Ledger& ledger, const Filter& filter = {});

  /// Just these jobs, whole.
  static Selection of(const Ledger& ledger, const std::vector<const Job*>& jobs) {
    return Selection(&ledger).narrowed_to(jobs);
  }

  const Ledger& ledger() const { return *ledger_; }
  const std::vector<const Job*>& jobs() const { return jobs_; }

  using Part = std::span<const Job* const>;
  /// What `sum` makes of each of up to `most` parts of the jobs, in order. The parts do not depend on the
  /// number of threads, so neither does the rounding.
  template <class Sum>
  auto sum_parts(Sum sum, std::size_t most = 16) const {
    constexpr std::size_t kLeastJobs = 1 << 14;
    const std::size_t count = std::clamp<std::size_t>(jobs_.size() / kLeastJobs, 1, most);
    std::vector<std::invoke_result_t<Sum, Part>> sums(count);
    const auto edge = [&](std::size_t part) { return jobs_.data() + jobs_.size() * part / count; };
    in_parallel(count, ledger_->threads(),
                [&](std::size_t part) { sums[part] = sum(Part(edge(part), edge(part + 1))); });
    return sums;
  }

  /// The jobs that pass the filter and are not billed.
  const LeftOutCounts& left_out() const { return left_out_; }
  /// Those of them that are running, are pending or never started.
  const std::vector<const Job*>& unbilled() const { return unbilled_; }
  /// A copy in which the running jobs count too, for the time that they have run.
  Selection with_running() const;
  /// A copy with only these of its jobs.
  Selection narrowed_to(const std::vector<const Job*>& jobs) const;

  /// From `since` or the first start to `until` or the last end; nothing if no job has a start.
  const std::optional<Span>& period() const { return period_; }
  /// The part of the job's use that falls between `since` and `until`.
  double share_of(const Job& job) const { return since_ || until_ ? share_within(job, *period_) : 1; }

  /// Up to `count` of the names in these members, by the core-seconds that they held, the largest first.
  std::vector<Name> largest(const std::vector<Name Job::*>& members, std::size_t count) const;

  /// The part of a job's use that falls in `span`, taking its use to be even. The job must have a start.
  static double share_within(const Job& job, Span span);

 private:
  explicit Selection(const Ledger* ledger) : ledger_(ledger) {}
  void find_period();

  const Ledger* ledger_;

  std::vector<const Job*> jobs_;
  std::vector<const Job*> unbilled_;
  std::optional<Span> period_;
  std::optional<Instant> since_;
  std::optional<Instant> until_;
  LeftOutCounts left_out_;
};

}  // namespace spent::jobs
