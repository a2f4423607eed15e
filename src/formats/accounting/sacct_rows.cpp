#include "formats/accounting/sacct_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "formats/accounting/request_text.h"
#include "formats/accounting/sacct_figures.h"

namespace spent::formats::accounting {
namespace {

std::string expected(std::string_view what, std::string_view found) {
  return fmt::format("expected {}, found {}", what, excerpt(found));
}

bool has_not_started(const SacctLayout& row, std::uint32_t wall_seconds) {
  return (row.has(Column::start) && is_unset(row[Column::start]) && wall_seconds == 0) ||
         contains(row[Column::id], "[") || row[Column::node_list] == "None assigned";
}

/// Unix seconds, and a time with an offset, leave no doubt when the clocks go back.
bool is_local_time(std::string_view text) {
  constexpr std::size_t kDateSize = std::string_view("2026-03-01T").size();
  return text.size() > kDateSize && text.find_first_of("Z+-", kDateSize) == std::string_view::npos;
}

/// From `batch`, `extern` or `7`, any of which may be cut.
jobs::Step::Kind step_kind(std::string_view id) {
  using enum jobs::Step::Kind;
  return id.starts_with('b') || id.starts_with('i') ? script : id.starts_with('e') ? external : launched;
}

/// From `7`, or `7+1` for a part of a heterogeneous step. Where sacct cut that off, only its times tell the
/// step from the job's others.
std::uint32_t step_number(std::string_view id, const jobs::Step& step) {
  const auto number = id.ends_with('+') ? std::nullopt : take_integer<std::uint32_t>(id);
  if (!number) return (step.start.value_or(0) + step.wall_seconds.value_or(0)) | jobs::Step::kUnnumbered;
  const std::uint32_t part = take_prefix(id, "+") ? take_integer<std::uint8_t>(id).value_or(0) : 0;
  return *number + (part << jobs::Step::kPartShift);
}

}  // namespace

std::string SacctRows::add(const SacctLayout& row, std::uint64_t line) {
  line_ = line;
  const std::string_view id = row[Column::id];
  // A spreadsheet may take the step 12.1 for a number and write it as 12,1.
  const std::size_t dot = contains(id, "[") ? std::string_view::npos : id.find_first_of(".,");
  if (dot != std::string_view::npos) {
    add_step(row, id.substr(0, dot), id.substr(dot + 1));
    return {};
  }
  // It also writes the step 12.0 as 12; but only jobs have a user.
  if (above_.has_user && row[Column::user].empty() && id == above_.id) {
    add_step(row, id, "0");
    return {};
  }
  above_.id = id;
  above_.has_user = !row[Column::user].empty();
  above_.wall_seconds = std::nullopt;
  if (row.is_cut(Column::id) && !contains(id, "[")) {
    return fmt::format("sacct cut the job id {} short; run it with -P", excerpt(id));
  }
  return add_job(row);
}

std::string SacctRows::add_job(const SacctLayout& row) {
  const SlurmState state = read_state(row);
  const Timing timing = read_timing(row, false);
  above_.wall_seconds = timing.wall_seconds;
  jobs::Job job{.submit = timing.times.submit,
                .start = timing.times.start,
                .end = timing.times.end,
                .wall_seconds = timing.wall_seconds.value_or(0),
                .outcome = state.outcome,
                .scheduler = jobs::Scheduler::slurm,
                .wall_is_inferred = timing.wall_is_inferred};
  const bool cancelled_at_once = timing.wall_seconds == 0U && row[Column::state].starts_with("CA");
  const bool waits = row[Column::state].starts_with("PE");
  if (has_not_started(row, job.wall_seconds) || cancelled_at_once || waits) {
    job.start = std::nullopt;  // That of a waiting job is a forecast.
    name(row, job);
    ledger_.add(jobs::LeftOut{job, state.finished ? jobs::Omission::never_started : jobs::Omission::pending});
    return {};
  }
  read_holding(row, job);
  if (!state.finished) {
    job.end = std::nullopt;
    name(row, job);
    ledger_.add(jobs::LeftOut{job, jobs::Omission::running});
    return {};
  }
  if (!timing.wall_seconds) {
    return row.has(Column::elapsed) ? expected("an elapsed time such as 01:30:00", row[Column::elapsed])
                                    : expected(
                                          "a start and an end such as 2026-03-01T10:00:00 (unset "
                                          "SLURM_TIME_FORMAT, or ask for Elapsed)",
                                          row[job.start ? Column::end : Column::start]);
  }
  if (!job.cores && row.has(Column::cpus)) return expected("a number of cores", row[Column::cpus]);
  read_use(row, job);
  const SlurmExit exit = parse_exit(row[Column::exit_code]);
  job.exit_code = exit.code;
  job.signal = exit.signal;
  if (!row.has(Column::state) && (exit.signal || exit.code.value_or(0) != 0))
    job.outcome = jobs::Outcome::failed;
  // It is the highest exit code of the steps, so it tells of one at least where -X has left them out.
  if (const SlurmExit step = parse_exit(row[Column::derived_exit_code]); step.code.value_or(0) != 0)
    job.failed_steps = 1;
  if (!job.start && !job.submit && jobs::is_interruption(job.outcome)) {
    job.twin = twins_[{above_.id, job.wall_seconds, job.outcome}]++;
  }
  name(row, job);
  ledger_.add(job);
  return {};
}

void SacctRows::name(const SacctLayout& row, jobs::Job& job) {
  request_.clear();
  append_request(row, job, request_);
  ledger_.name(job, {.id = row[Column::id],
                     .cluster = row[Column::cluster],
                     .user = row[Column::user],
                     .group = row[Column::group],
                     .account = row[Column::account],
                     .queue = row[Column::partition],
                     .name = row[Column::name],
                     .hosts = row.is_cut(Column::node_list) ? "" : row[Column::node_list],
                     .request = request_,
                     .rule = snakemake_rule(row[Column::comment])});
}

SlurmState SacctRows::read_state(const SacctLayout& row) {
  if (const auto state = parse_state(row[Column::state])) return *state;
  if (row.has(Column::state))
    pass_over(Column::state, row[Column::state], "a state, so how such jobs ended is unknown");
  return {.finished = !row.has(Column::end) || !is_unset(row[Column::end])};
}

SacctRows::Timing SacctRows::read_timing(const SacctLayout& row, bool is_step) {
  const auto instant = [&](Column column) {
    jobs::OptionalNumber<std::uint32_t> time;
    if (is_unset(row[column]) || row.is_cut(column)) return time;
    time = parse_instant(row[column], ledger_.calendar(), order_);
    if (!time)
      pass_over(Column::start, row[column],
                "a time, so such jobs have no date; unset SLURM_TIME_FORMAT and run sacct again");
    return time;
  };
  Timing timing{.wall_seconds = parse_slurm_duration(row[Column::elapsed])};
  RowTimes& times = timing.times;
  times.start = instant(Column::start);
  if (!is_step) times.submit = instant(Column::submit);
  if (!is_step || !times.start || !timing.wall_seconds) times.end = instant(Column::end);
  if (is_local_time(row[Column::start]))
    times = settle_repeated_hour(times, timing.wall_seconds, ledger_.calendar());

  if (!timing.wall_seconds) {
    const auto held = parse_slurm_duration(row[Column::core_time]);
    const std::uint64_t cores = parse_slurm_amount(row[Column::cpus]).value_or(0);
    if (held && cores > 0) {
      timing.wall_seconds = std::optional(*held / static_cast<double>(cores));
    } else if (times.start && times.end) {
      const double suspended = parse_slurm_duration(row[Column::suspended]).value_or(0);
      timing.wall_seconds =
          std::optional(std::max(0.0, static_cast<double>(*times.end) - *times.start - suspended));
      timing.wall_is_inferred = true;
    }
  }
  if (!times.start && times.end && timing.wall_seconds)
    times.start = std::optional(jobs::Instant{*times.end} - *timing.wall_seconds);
  return timing;
}

void SacctRows::pass_over(Column kind, std::string_view value, std::string_view consequence) {
  if (passed_over_.insert(kind).second)
    diagnostics_.warn(line_, fmt::format("cannot read {} as {}", excerpt(value), consequence));
}

void SacctRows::add_step(const SacctLayout& row, std::string_view job_id, std::string_view step_id) {
  jobs::Step step{.kind = step_kind(step_id)};
  read_holding_and_use(row, step);
  const bool used_nothing = !step.mem_bytes && step.cpu_seconds.value_or(0) < 1;
  if (step.kind == jobs::Step::Kind::external && used_nothing) return;
  const Timing timing = read_timing(row, true);
  step.start = timing.times.start;
  step.wall_seconds = timing.wall_seconds;
  if (step.kind == jobs::Step::Kind::launched) step.number = step_number(step_id, step);
  if (job_id == above_.id) step.run_seconds = above_.wall_seconds;
  if (const auto state = parse_state(row[Column::state])) step.outcome = state->outcome;
  const SlurmExit exit = parse_exit(row[Column::exit_code]);
  step.exit_code = static_cast<std::uint8_t>(exit.code.value_or(0));
  step.signal = exit.signal.value_or(0);
  ledger_.add_step(step, {.id = job_id,
                          .cluster = row[Column::cluster],
                          .name = row[Column::name],
                          .hosts = row.is_cut(Column::node_list) ? "" : row[Column::node_list]});
}

}  // namespace spent::formats::accounting
