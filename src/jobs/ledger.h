#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/blocks.h"
#include "jobs/calendar.h"
#include "jobs/job.h"
#include "jobs/left_out.h"
#include "jobs/site.h"
#include "jobs/step_store.h"
#include "jobs/tariff.h"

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
  std::string_view qos;
  std::string_view gpu_type;
};

struct StepTexts {
  std::string_view cluster;
  std::string_view name;
  std::string_view hosts;
};

/// All that it takes to count a Torque or PBS job that was queued, started or deleted.
struct BareNotice {
  std::string_view id;
  OptionalNumber<std::uint32_t> start;
  Omission reason;
};

/// What the scheduler says at this moment of a job that has not ended.
struct Status {
  std::string waits_for;
  OptionalNumber<std::uint32_t> expected_start;
  std::vector<Step> samples;  ///< The use so far of its running steps.
};

/// Every finished run in some accounting logs, each exactly once, in the order first seen. Readers add
/// records in any order, and finish() works out which of them are of one run.
class Ledger {
 public:
  /// With `only_names`, a job's other names stay unknown, except those that its figures rest on. With
  /// `only_counts`, Torque's and PBS's jobs that are left out may share one row for each reason.
  explicit Ledger(Calendar calendar, Site site = {},
                  const std::optional<std::vector<Name Job::*>>& only_names = {}, bool only_counts = false);
  ~Ledger();

  /// Gives a job its id and names, for add(). Name a batch first, so that its cache misses overlap.
  void name(Job& job, const JobTexts& texts);
  /// Keeps this name of the jobs that are named from here on, whatever `only_names` says.
  void keep(Name Job::*name);
  /// A record of a finished run.
  void add(const Job& job);
  /// A record of a job that had not finished or never ran.
  void add(const LeftOut& row);
  /// The same, for a ledger that only counts them.
  void add_notices(std::span<const BareNotice> notices);
  void add_step(std::string_view job_id, Step step, const StepTexts& texts);
  /// The same for a step of the run that add() was last given.
  void add_step_of_last(Step step, const StepTexts& texts);
  /// What a PBS job held for a part of its run, and for how long.
  void add_phase(const Job& phase);
  /// Call once, after the last record. Returns warnings about the logs as a whole.
  std::vector<std::string> finish(unsigned threads = 1);
  /// Those that finish() was given, which sums of the jobs use too.
  unsigned threads() const { return threads_; }
  /// After finish(), for the job at this index of left_out().
  void update(std::size_t index, const Status& status);

  std::size_t size() const { return jobs_.size(); }
  const Job& operator[](std::size_t index) const { return jobs_[index]; }
  /// Each once, by kind and number, less an `extern` step that used nothing.
  std::vector<Step> steps_of(const Job& job) const;
  const std::vector<LeftOut>& left_out() const { return left_out_; }
  /// Null for a job that is billed.
  const LeftOut* row_of(const Job& job) const;

  const Site& site() const { return site_; }
  /// For what Slurm adds to it later, which no price rests on.
  Site& site() { return site_; }
  /// Set by finish().
  const Tariff& tariff() const { return tariff_; }
  /// For a copy of finished runs, in place of finish().
  void set_tariff() { tariff_ = Tariff(*this, site_); }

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
  void link_step(Step& step, const StepTexts& texts, OptionalNumber<std::uint32_t>& last);

  Calendar calendar_;
  Site site_;
  Tariff tariff_;
  unsigned threads_ = 1;
  Blocks<Job> jobs_;
  StepStore steps_;
  std::vector<LeftOut> left_out_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace spent::jobs
