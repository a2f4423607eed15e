#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "jobs/blocks.h"
#include "jobs/ledger.h"

namespace spent::jobs {

/// A job's id as written, without its cluster, since only some dumps name that.
using IdKey = std::pair<std::uint64_t, Name>;
inline IdKey id_key(const Job& job) { return {*job.number, job.id_rest}; }

/// Torque's and PBS's records that a job was queued, started or deleted. Nearly every job has some, and they
/// matter only if the logs lack its end, so each id keeps one, until its end is seen.
class Notices {
 public:
  /// Without details, a notice keeps only its id, its start and its reason.
  explicit Notices(bool keeps_details) : keeps_details_(keeps_details) {}

  bool keeps_details() const { return keeps_details_; }
  std::size_t size() const { return notices_.size(); }
  void prefetch(const Job& job) const;
  /// False if it is of another run than the one that its id has, so that the caller must keep it.
  bool add(const LeftOut& row, const Ledger& ledger);
  /// Forgets what this finished run makes needless.
  void end(const Job& run);
  /// Visits each, in no fixed order, and leaves none.
  void drain(const std::function<void(const LeftOut&)>& visit);

 private:
  struct Notice {
    OptionalNumber<std::uint32_t> start;
    std::uint32_t details = 0;
    Omission reason = Omission::pending;
    Scheduler scheduler = Scheduler::torque;
  };

  std::uint32_t store(const Job& job);

  bool keeps_details_;
  absl::flat_hash_map<IdKey, Notice> notices_;
  Blocks<Job> details_;
  std::vector<std::uint32_t> free_;  ///< Places in details_.
};

}  // namespace spent::jobs
