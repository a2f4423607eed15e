#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/calendar.h"
#include "jobs/job.h"

namespace spent::jobs {

/// A job's texts as a reader found them. Empty means unknown.
struct JobTexts {
  std::string_view id;
  std::string_view cluster;
  std::string_view user;
  std::string_view group;
  std::string_view account;
  std::string_view queue;
  std::string_view name;
  std::string_view hosts;
  std::string_view other;
};

/// Every finished run in some accounting logs, each exactly once, in the order first seen.
class Ledger {
 public:
  /// With `only_names`, a job's other names stay unknown, except those that tell runs apart.
  explicit Ledger(Calendar calendar, const std::optional<std::vector<Name Job::*>>& only_names = {});
  ~Ledger();

  /// A run is its cluster, id and start: a later record of the same run replaces the earlier one, so
  /// files may overlap. A job without a start is always new. Returns its index.
  std::size_t add(const Job& job);
  /// Gives a job its id and names, for add(). Name a batch first, so that its cache misses overlap.
  void name(Job& job, const JobTexts& texts);

  std::size_t size() const { return size_; }
  const Job& operator[](std::size_t index) const { return blocks_[index / kBlockJobs][index % kBlockJobs]; }
  /// For a reader that learns more of a job later. Its cluster, id and start must stay.
  Job& amend(std::size_t index) { return blocks_[index / kBlockJobs][index % kBlockJobs]; }

  /// Valid UTF-8, for as long as the Ledger lives.
  std::string_view text(Name name) const;
  /// Names are numbered from 0 up to this.
  std::size_t name_count() const;
  /// As the log wrote it.
  std::string id_of(const Job& job) const;

  /// The time zone in which the logs were read and in which days begin.
  const Calendar& calendar() const { return calendar_; }

  std::uint64_t rejected = 0;    ///< Lines that could not be read.
  std::uint64_t unfinished = 0;  ///< Rows of jobs that were still waiting or running.

 private:
  /// Jobs lie in blocks, since a growing vector would briefly need three times their size.
  static constexpr std::size_t kBlockJobs = 1024;
  struct Tables;

  Calendar calendar_;
  std::vector<std::vector<Job>> blocks_;
  std::size_t size_ = 0;
  std::unique_ptr<Tables> tables_;
};

}  // namespace spent::jobs
