#include "formats/accounting/sacct_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/byte_search.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/accounting/jobstats.h"
#include "formats/accounting/request_text.h"
#include "formats/accounting/sacct_figures.h"

namespace spent::formats::accounting {
namespace {

bool has_not_started(const SacctRow& row, std::uint32_t wall_seconds) {
  return (row.has(Column::start) && is_unset(row[Column::start]) && wall_seconds == 0) ||
         contains(row[Column::id], "[") || is_word(row[Column::node_list], "None assigned");
}

/// Unix seconds, and a time with an offset, leave no doubt when the clocks go back.
bool is_local_time(std::string_view text) {
  constexpr std::size_t kDateSize = std::string_view("2026-03-01T").size();
  return text.size() > kDateSize && find_any(text, kDateSize, 'Z', '+', '-') == text.size();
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

std::string_view whole_hosts(const SacctRow& row) {
  return row.is_cut(Column::node_list) ? "" : row[Column::node_list];
}

void read_ending(const SacctRow& row, jobs::Job& job) {
  const SlurmExit exit = parse_exit(row[Column::exit_code]);
  job.exit_code = exit.code;
  job.signal = exit.signal;
  if (!row.has(Column::state) && (exit.signal || exit.code.value_or(0) != 0))
    job.outcome = jobs::Outcome::failed;
  // It is the highest exit code of the steps, so it tells of one at least where -X has left them out.
  if (row.has(Column::derived_exit_code) && parse_exit(row[Column::derived_exit_code]).code.value_or(0) != 0)
    job.failed_steps = 1;
}

}  // namespace

void SacctParser::clear() {
  jobs.clear();
  steps.clear();
  requests.clear();
  doubts.clear();
}

// Flattened, so that a row's values stay in registers. What is seldom called is kept out with noinline.
[[gnu::flatten]] ParsedKind SacctParser::parse(const SacctRow& row) {
  const std::string_view id = row[Column::id];
  // A spreadsheet may take the step 12.1 for a number and write it as 12,1.
  const std::size_t mark = find_any(id, leading_digits(id).count, '.', ',', '[');
  if (mark < id.size() && id[mark] != '[') return parse_step(row, id.substr(0, mark), id.substr(mark + 1));
  if (mark < id.size() || !row.is_cut(Column::id)) return parse_job(row);
  problem = fmt::format("sacct cut the job id {} short; run it with -P", excerpt(id));
  return ParsedKind::doubtful;
}

ParsedKind SacctParser::parse_plain(const SacctRow& row) {
  const ParsedKind kind = parse(row);
  const bool may_be_step = kind == ParsedKind::job && row.has(Column::user) && row[Column::user].empty();
  if (doubts.empty() && !may_be_step) return kind;
  if (kind == ParsedKind::job) jobs.pop_back();
  if (kind == ParsedKind::step) steps.pop_back();
  doubts.clear();
  return ParsedKind::doubtful;
}

ParsedKind SacctParser::parse_job(const SacctRow& row) {
  ParsedJob& parsed = jobs.emplace_back();
  parsed.texts = {.id = row[Column::id],
                  .cluster = row[Column::cluster],
                  .user = row[Column::user],
                  .group = row[Column::group],
                  .account = row[Column::account],
                  .queue = row[Column::partition],
                  .name = row[Column::name],
                  .hosts = whole_hosts(row),
                  .rule = snakemake_rule(row[Column::comment]),
                  .qos = row[Column::qos]};
  parsed.request_at = requests.size();
  if (!read_job(row, parsed)) {
    jobs.pop_back();
    return ParsedKind::doubtful;
  }
  // It shows whether the job had its nodes to itself.
  if (wants_requests_ || parsed.job.energy_joules) append_request(row, parsed.job, requests);
  parsed.request_size = requests.size() - parsed.request_at;
  return ParsedKind::job;
}

bool SacctParser::read_job(const SacctRow& row, ParsedJob& parsed) {
  const SlurmState state = read_state(row);
  const Timing timing = read_timing(row, false);
  parsed.knows_wall = bool(timing.wall_seconds);
  jobs::Job& job = parsed.job;
  job.submit = timing.times.submit;
  // The same text is the same time, also in an hour that came twice.
  if (row.has(Column::eligible))
    job.eligible =
        row[Column::eligible] == row[Column::submit] ? job.submit : read_instant(row, Column::eligible);
  job.start = timing.times.start;
  job.end = timing.times.end;
  job.wall_seconds = timing.wall_seconds.value_or(0);
  job.outcome = state.outcome;
  job.scheduler = jobs::Scheduler::slurm;
  job.wall_is_inferred = timing.wall_is_inferred;
  parsed.texts.gpu_type = read_holding(row, job);
  const bool cancelled_at_once = timing.wall_seconds == 0U && row[Column::state].starts_with("CA");
  if (has_not_started(row, job.wall_seconds) || cancelled_at_once || row[Column::state].starts_with("PE")) {
    job.start = std::nullopt;  // That of a waiting job is a forecast.
    parsed.texts.hosts = {};
    parsed.omission = state.finished ? jobs::Omission::never_started : jobs::Omission::pending;
    // Until it starts, Slurm may show what it holds, which is nothing.
    if (job.cores.value_or(0) == 0) job.cores = parse_slurm_amount(Tres(row[Column::req_tres]).cpu);
    return true;
  }
  if (!state.finished) {
    job.end = std::nullopt;
    parsed.omission = jobs::Omission::running;
    return true;
  }
  if (!timing.wall_seconds) {
    return row.has(Column::elapsed) ? refuse("an elapsed time such as 01:30:00", row[Column::elapsed])
                                    : refuse(
                                          "a start and an end such as 2026-03-01T10:00:00 (unset "
                                          "SLURM_TIME_FORMAT, or ask for Elapsed)",
                                          row[job.start ? Column::end : Column::start]);
  }
  if (!job.cores && row.has(Column::cpus)) return refuse("a number of cores", row[Column::cpus]);
  read_use(row, job);
  read_ending(row, job);
  if (const std::string_view summary = row[Column::admin_comment];
      job.gpus.value_or(0) > 0 && !read_jobstats(summary, job))
    doubt(Column::admin_comment, summary, "jobstats' summary, so the mean use of such jobs' GPUs is unknown");
  return true;
}

SlurmState SacctParser::read_state(const SacctRow& row) {
  if (const auto state = parse_state(row[Column::state])) return *state;
  if (row.has(Column::state))
    doubt(Column::state, row[Column::state], "a state, so how such jobs ended is unknown");
  return {.finished = !row.has(Column::end) || !is_unset(row[Column::end])};
}

jobs::OptionalNumber<std::uint32_t> SacctParser::read_instant(const SacctRow& row, Column column) {
  if (is_unset(row[column]) || row.is_cut(column)) return std::nullopt;
  const auto time = instants_.read(row[column]);
  if (!time)
    doubt(Column::start, row[column],
          "a time, so such jobs have no date; unset SLURM_TIME_FORMAT and run sacct again");
  return time;
}

SacctParser::Timing SacctParser::read_timing(const SacctRow& row, bool is_step) {
  Timing timing{.wall_seconds = parse_slurm_duration(row[Column::elapsed])};
  RowTimes& times = timing.times;
  times.start = read_instant(row, Column::start);
  if (!is_step) times.submit = read_instant(row, Column::submit);
  if (!is_step || !times.start || !timing.wall_seconds) times.end = read_instant(row, Column::end);
  if (is_local_time(row[Column::start]))
    times = settle_repeated_hour(times, timing.wall_seconds, instants_.calendar());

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

[[gnu::noinline]] void SacctParser::doubt(Column kind, std::string_view value, std::string_view consequence) {
  doubts.push_back({kind, fmt::format("cannot read {} as {}", excerpt(value), consequence)});
}

[[gnu::noinline]] bool SacctParser::refuse(std::string_view expected, std::string_view found) {
  problem = fmt::format("expected {}, found {}", expected, excerpt(found));
  return false;
}

ParsedKind SacctParser::parse_step(const SacctRow& row, std::string_view job_id, std::string_view step_id) {
  ParsedStep& parsed = steps.emplace_back();
  jobs::Step& step = parsed.step;
  step.kind = step_kind(step_id);
  if (!read_holding_and_use(row, step, wants_requests_)) {
    steps.pop_back();
    return ParsedKind::nothing;
  }
  const Timing timing = read_timing(row, true);
  step.start = timing.times.start;
  step.wall_seconds = timing.wall_seconds;
  if (step.kind == jobs::Step::Kind::launched) step.number = step_number(step_id, step);
  if (const auto state = parse_state(row[Column::state]))
    step.outcome = state->finished ? state->outcome : jobs::Outcome::running;
  const SlurmExit exit = parse_exit(row[Column::exit_code]);
  step.exit_code = static_cast<std::uint8_t>(exit.code.value_or(0));
  step.signal = exit.signal.value_or(0);
  parsed.job_id = job_id;
  parsed.texts = {row[Column::cluster], row[Column::name], whole_hosts(row)};
  return ParsedKind::step;
}

}  // namespace spent::formats::accounting
