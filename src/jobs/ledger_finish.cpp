#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/threads.h"
#include "base/units.h"
#include "jobs/array_ranges.h"
#include "jobs/combine.h"
#include "jobs/ledger_tables.h"
#include "jobs/node_figures.h"
#include "jobs/phases.h"
#include "jobs/runs.h"
#include "jobs/step_use.h"

namespace spent::jobs {
namespace {

/// The jobs that one warning is about.
struct Doubted {
  std::uint64_t count = 0;
  std::string example;

  void add(std::string id) {
    if (count++ == 0 || id < example) example = std::move(id);
  }
  void warn(std::vector<std::string>& warnings, std::string_view text) const {
    if (count == 0) return;
    warnings.push_back(count == 1 ? fmt::format("job {}: {}", example, text)
                                  : fmt::format("{}, such as {}: {}",
                                                count_of(static_cast<double>(count), "job"), example, text));
  }
};

/// The lower, the likelier that the step is of this run.
auto distance_to(const Step& step, const RunRecord& run) {
  const Job& job = run.job;
  const bool elsewhere =
      step.cluster != job.cluster && step.cluster != Name::unknown && job.cluster != Name::unknown;
  const bool unstarted = run.omission == Omission::pending || run.omission == Omission::never_started;
  const Instant overhang = Instant{step.wall_seconds.value_or(0)} - job.wall_seconds;
  Instant outside = 0;
  if (step.start && job.start) {
    outside = std::max({Instant{0}, Instant{*job.start} - *step.start,
                        Instant{*step.start} + 1 - std::max(end_of(job), Instant{*job.start} + 1)});
  }
  // A script's step lasts as long as its run. Any other is of the row above it, or the shortest run that it
  // fits.
  const bool follows =
      step.kind == Step::Kind::launched && step.run_seconds == job.wall_seconds && overhang <= 1;
  const bool fits = step.kind != Step::Kind::launched || overhang <= 1;
  return std::tuple(elsewhere, unstarted, outside, !follows, !fits, std::abs(overhang));
}

}  // namespace

class Ledger::Finisher {
 public:
  explicit Finisher(Ledger& ledger)
      : ledger_(ledger), tables_(*ledger.tables_), roles_(ledger.size(), Role::alone) {}

  std::vector<std::string> finish() {
    take_notices();
    for (const auto& [id, records] : tables_.further) join_records(id, records);
    decltype(tables_.further)().swap(tables_.further);
    tables_.firsts.clear();
    decltype(tables_.rising)().swap(tables_.rising);
    finish_plain_runs();
    std::size_t kept = 0;
    for (std::size_t index = 0; index < roles_.size(); ++index) {
      if (roles_[index] == Role::dropped) continue;
      if (roles_[index] == Role::alone) {
        Job& job = ledger_.jobs_[index];
        steps_.clear();
        collect_steps(job.last_step, steps_);
        finish_run(job, steps_);
      }
      if (kept++ != index) ledger_.jobs_[kept - 1] = ledger_.jobs_[index];
    }
    while (ledger_.size() > kept) ledger_.jobs_.pop_back();
    sort_left_out();
    count_array_ranges(ledger_.left_out_, ledger_);
    if (tables_.has_gpus) forget_silent_gpus(ledger_.jobs_, ledger_);
    if (tables_.has_energy) forget_shared_energy(ledger_.jobs_, ledger_);
    ledger_.set_tariff();
    return warnings();
  }

 private:
  /// Of a finished record.
  enum class Role : std::uint8_t { alone, done, dropped };

  /// Most are all that there is of their job.
  void take_notices() {
    std::vector<LeftOut>& rows = ledger_.left_out_;
    const bool only_counts = !tables_.notices.keeps_details();
    if (!only_counts) rows.reserve(tables_.notices.size() + tables_.further.size());
    std::array<std::uint32_t, kOmissionNames.size()> counts{};
    tables_.notices.drain([&](const LeftOut& row) {
      const bool has_run = bool(tables_.find_first(row.job));
      if (has_run && !row.job.start) return;
      if (has_run || tables_.further.contains(id_key(row.job))) {
        tables_.further[id_key(row.job)].unfinished.push_back(row);
      } else if (only_counts) {
        ++counts[static_cast<std::size_t>(row.reason)];
      } else {
        leave_out(row);
      }
    });
    for (std::size_t reason = 0; reason < counts.size(); ++reason) {
      if (counts[reason] > 0) leave_out({.reason = static_cast<Omission>(reason), .jobs = counts[reason]});
    }
  }

  void leave_out(const LeftOut& row) {
    Job& job = ledger_.left_out_.emplace_back(row).job;
    if (row.reason == Omission::running) job.outcome = Outcome::running;
    if (row.reason == Omission::pending) job.outcome = Outcome::pending;
  }

  /// The rows are large, so their order is found first, and each is moved once.
  void sort_left_out() {
    std::vector<LeftOut>& rows = ledger_.left_out_;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
    order.reserve(rows.size());
    for (const LeftOut& row : rows) order.emplace_back(*row.job.number, order.size());
    const auto rest = [&](std::uint32_t index) {
      const Job& job = rows[index].job;
      return std::tuple(ledger_.text(job.id_rest), ledger_.text(job.cluster), *job.start, index);
    };
    std::ranges::sort(order, [&](const auto& a, const auto& b) {
      return a.first != b.first ? a.first < b.first : rest(a.second) < rest(b.second);
    });
    std::vector<LeftOut> sorted;
    sorted.reserve(rows.size());
    for (const auto& [number, index] : order) sorted.push_back(rows[index]);
    rows = std::move(sorted);
  }

  void collect_steps(OptionalNumber<std::uint32_t> last, std::vector<Step>& steps) const {
    const auto earlier = std::ssize(steps);
    for (auto at = last; at; at = ledger_.steps_.previous(*at)) steps.push_back(ledger_.steps_[*at]);
    std::reverse(steps.begin() + earlier, steps.end());
  }

  /// Nearly every run has one record, its steps in order, and nothing to warn of, so it changes nothing
  /// shared.
  void finish_plain_runs() {
    constexpr std::size_t kBatch = 1 << 14;
    in_stretches(roles_.size(), kBatch, ledger_.threads(), [&](std::size_t first, std::size_t end) {
      std::vector<Step> steps;
      for (std::size_t index = first; index < end; ++index) {
        if (roles_[index] != Role::alone) continue;
        Job& job = ledger_.jobs_[index];
        steps.clear();
        collect_steps(job.last_step, steps);
        if (std::ranges::adjacent_find(steps, std::greater_equal(), &Step::id) != steps.end()) continue;
        take_use(job, steps);
        if (!is_cut_at_midnight(job) && !was_resized(job)) roles_[index] = Role::done;
      }
    });
  }

  void join_records(IdKey id, const FurtherRecords& further) {
    const Job named{.number = id.first, .id_rest = id.second};
    std::vector<std::uint32_t> finished = further.finished;
    std::vector<Step> steps;
    collect_steps(further.last_step, steps);
    if (const auto first = tables_.find_first(named)) {
      finished.push_back(*first);
      collect_steps(ledger_[*first].last_step, steps);
    }
    std::vector<RunRecord> records;
    for (const std::uint32_t index : finished) {
      records.push_back({ledger_[index], std::nullopt, index});
      roles_[index] = Role::dropped;
    }
    for (const LeftOut& row : further.unfinished) records.push_back({row.job, row.reason});
    std::vector<RunRecord> runs = distinct_runs(std::move(records), ledger_);
    if (runs.empty()) {
      if (!steps.empty()) without_job_.add(ledger_.id_of(named));
      return;
    }
    std::vector<std::vector<Step>> steps_by_run(runs.size());
    for (const Step& step : steps) {
      if (const auto run = run_of(step, runs)) steps_by_run[*run].push_back(step);
    }
    for (std::size_t at = 0; at < runs.size(); ++at) keep(runs[at], steps_by_run[at], further);
  }

  /// Nothing if it is of a run that the logs do not have.
  static std::optional<std::size_t> run_of(const Step& step, const std::vector<RunRecord>& runs) {
    constexpr std::ptrdiff_t kMostCompared = 200;
    auto first = runs.begin();
    auto last = runs.end();
    if (std::ssize(runs) > kMostCompared) {
      // A job that was requeued so often is on one cluster, and its runs are in order.
      const auto after = std::ranges::partition_point(
          runs, [&](const RunRecord& run) { return *run.job.start <= step.start.value_or(0); });
      first = after - std::min(after - runs.begin(), kMostCompared - 1);
      last = first + std::min(runs.end() - first, kMostCompared);
    }
    const auto run = std::ranges::min_element(first, last, {},
                                              [&](const RunRecord& each) { return distance_to(step, each); });
    constexpr Instant kMostOutside = 3700;  // A step may be placed in the wrong one of a repeated hour.
    const auto distance = distance_to(step, *run);
    if (std::get<0>(distance) || std::get<2>(distance) > kMostOutside) return std::nullopt;
    return run - runs.begin();
  }

  void keep(RunRecord& run, std::vector<Step>& steps, const FurtherRecords& further) {
    Job& job = run.job;
    if (run.omission) {
      link_steps(job, steps);
      return leave_out({job, *run.omission});
    }
    if (!take_off_released(job, further.phases)) released_.add(ledger_.id_of(job));
    finish_run(job, steps, run.has_gap);
    ledger_.jobs_[*run.index] = job;
    roles_[*run.index] = Role::done;
  }

  /// Links the run to each of its steps once, in order.
  void link_steps(Job& job, std::vector<Step>& steps) {
    std::ranges::stable_sort(steps, {}, &Step::id);
    std::size_t kept = 0;
    for (const Step& step : steps) {
      if (kept > 0 && steps[kept - 1].id() == step.id()) {
        combine(steps[kept - 1], step, ledger_);
      } else {
        steps[kept++] = step;
      }
    }
    steps.resize(kept);
    job.last_step = std::nullopt;
    for (const Step& step : steps) job.last_step = ledger_.steps_.add(step, job.last_step);
  }

  static void take_use(Job& job, std::span<const Step> steps) {
    take_use_from(job, steps);
    // Memory is sampled, and a job that was killed for it had reached its limit.
    if (job.outcome == Outcome::out_of_memory && job.mem_efficiency().value_or(1) < 0.9)
      job.mem_is_lower_bound = true;
  }

  void finish_run(Job& job, std::vector<Step>& steps, bool has_gap = false) {
    link_steps(job, steps);
    take_use(job, steps);
    if ((has_gap && job.scheduler == Scheduler::slurm) || is_cut_at_midnight(job)) {
      job.cpu_seconds = std::nullopt;
      job.cpu_is_lower_bound = false;
      truncated_.add(ledger_.id_of(job));
    }
    if (job.resized && !job.start) undated_resized_.add(ledger_.id_of(job));
    if (was_resized(job)) {
      job.resized = true;
      resized_.add(ledger_.id_of(job));
    }
  }

  /// Slurm gives the time of a change of size as a new submission.
  static bool was_resized(const Job& job) {
    constexpr Instant kClockSlack = 2;
    return job.scheduler == Scheduler::slurm && job.start && job.submit &&
           *job.submit > *job.start + kClockSlack && *job.submit <= end_of(job);
  }

  /// Slurm confines jobs on most clusters, so more CPU time than was held says that the time is not whole.
  bool is_cut_at_midnight(const Job& job) const {
    constexpr Instant kDay = 86400;
    const auto is_midnight = [&](Instant time) {
      return (ledger_.calendar().as_shown(time) + 1) % kDay <= 1;
    };
    return job.scheduler == Scheduler::slurm && job.start && job.cpu_efficiency() > 1.05 &&
           ((is_midnight(*job.start) && job.submit != job.start) || is_midnight(end_of(job)));
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> texts;
    without_job_.warn(texts, "only steps are in the logs, without the job's own row, so nothing is billed");
    truncated_.warn(texts,
                    "the elapsed time looks cut at the edge of a period while the CPU time is whole, so CPU "
                    "use is unknown; run sacct without -T");
    resized_.warn(texts,
                  "resized while running, and the logs lack what was held before, so the hours may be wrong; "
                  "run sacct with -D");
    undated_resized_.warn(texts,
                          "resized while running, and without Start the logs do not say for how long it had "
                          "each size; add Start");
    released_.warn(
        texts,
        "released nodes, and the u and e records do not add up to the run, so the hours may be too high");
    if (const std::uint64_t unpriced = ledger_.tariff().unpriced_jobs(); unpriced > 0)
      texts.push_back(fmt::format(
          "no rate applies to {}, so the costs leave those out; give the site a rate for a core-hour",
          count_of(static_cast<double>(unpriced), "job")));
    return texts;
  }

  Ledger& ledger_;
  Tables& tables_;
  std::vector<Role> roles_;
  Doubted without_job_, truncated_, resized_, undated_resized_, released_;
  std::vector<Step> steps_;  ///< Kept from run to run, to save allocating it.
};

std::vector<std::string> Ledger::finish(unsigned threads) {
  threads_ = threads;
  return Finisher(*this).finish();
}

}  // namespace spent::jobs
