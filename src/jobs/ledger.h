#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/blocks.h"
#include "jobs/calendar.h"
#include "jobs/job.h"
#include "jobs/left_out.h"
#include "jobs/step.h"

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
  std::string_view request;
  std::string_view rule;
};

/// Every finished run in some accounting logs, each exactly once, in the order first seen. Readers add
/// records in any order, and finish() works out which of them are of one run.
class Ledger {
 public:
  /// With `only_names`, a job's other names stay unknown, except those that tell runs apart.
  explicit Ledger(Calendar calendar, const std::optional<std::vector<Name Job::*>>& only_names = {});
  ~Ledger();

  /// Gives a job its id and names, for add(). Name a batch first, so that its cache misses overlap.
  void name(Job& job, const JobTexts& texts);
  /// A record of a finished run.
  void add(const Job& job);
  /// A record of a job that had not finished or never ran.
  void add(const LeftOut& row);
  /// `texts` has the id and cluster of its job, and its own name and hosts.
  void add_step(Step step, const JobTexts& texts);
  /// What a PBS job held for a part of its run, and for how long.
  void add_phase(const Job& phase);
  /// Call once, after the last record. Returns warnings about the logs as a whole.
  std::vector<std::string> finish();

  std::size_t size() const { return jobs_.size(); }
  const Job& operator[](std::size_t index) const { return jobs_[index]; }
  /// Each once, by kind and number, less an `extern` step that used nothing.
  std::vector<Step> steps_of(const Job& job) const;
  const std::vector<LeftOut>& left_out() const { return left_out_; }

  /// Valid UTF-8, for as long as the Ledger lives.
  std::string_view text(Name name) const;
  /// Names are numbered from 0 up to this.
  std::size_t name_count() const;
  /// As the log wrote it.
  std::string id_of(const Job& job) const;

  /// The time zone in which the logs were read and in which days begin.
  const Calendar& calendar() const { return calendar_; }

  std::uint64_t rejected = 0;  ///< Lines that could not be read.

 private:
  struct Tables;
  class Finisher;

  void set_id(Job& job, std::string_view id);

  Calendar calendar_;
  Blocks<Job> jobs_;
  Blocks<Step> steps_;
  std::vector<LeftOut> left_out_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace spent::jobs
