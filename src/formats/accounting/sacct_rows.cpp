#include "formats/accounting/sacct_rows.h"

#include <fmt/core.h>

#include "base/scan.h"
#include "base/text.h"
#include "formats/accounting/quantities.h"
#include "formats/accounting/sacct_values.h"

namespace spent::formats::accounting {
namespace {

std::string expected(std::string_view what, std::string_view found) {
  return fmt::format("expected {}, found {}", what, excerpt(found));
}

/// A bare fraction is a spreadsheet's part of a day, not of a second.
jobs::OptionalNumber<double> parse_slurm_duration(std::string_view text) {
  if (!contains(text, ":") && !parse_integer(text)) return std::nullopt;
  return parse_duration(text);
}

/// A list that was cut still holds its whole items.
std::string_view whole_tres(const SacctLayout& row, Column column) {
  const std::string_view list = row[column];
  return row.is_cut(column) ? list.substr(0, list.rfind(',') + 1) : list;
}

Amount allocated(const SacctLayout& row, Column column, std::string_view tres_key) {
  if (const auto count = parse_slurm_amount(row[column])) return count;
  return parse_slurm_amount(tres_value(whole_tres(row, Column::alloc_tres), tres_key));
}

void read_resources(const SacctLayout& row, jobs::Job& job) {
  const std::string_view tres = whole_tres(row, Column::alloc_tres);
  const auto cores = allocated(row, Column::cpus, "cpu");
  const auto nodes = allocated(row, Column::nodes, "node");
  job.cores = cores;
  job.nodes = nodes;
  if (row.has(Column::alloc_tres) && (!row.is_cut(Column::alloc_tres) || contains(tres, "mem="))) {
    job.gpus = std::optional(tres_gpus(tres));
  }
  const auto memory = parse_slurm_amount(tres_value(tres, "mem"), 1 << 20);
  job.mem_requested_bytes = memory ? memory : parse_req_mem(row[Column::req_mem], cores, nodes);
  job.wall_requested_seconds = parse_slurm_duration(row[Column::limit]);
  if (const auto minutes = parse_integer(row[Column::limit_minutes]))
    job.wall_requested_seconds = times(*minutes, 60);
}

bool never_started(const SacctLayout& row) {
  return (row.has(Column::start) && is_unset(row[Column::start])) || contains(row[Column::id], "[") ||
         row[Column::node_list] == "None assigned";
}

std::optional<SlurmState> state_of(const SacctLayout& row) {
  if (row.has(Column::state)) return parse_state(row[Column::state]);
  return SlurmState{.finished = !row.has(Column::end) || !is_unset(row[Column::end])};
}

}  // namespace

std::string SacctRows::add(const SacctLayout& row) {
  const std::string_view id = row[Column::id];
  // A spreadsheet may take the step 12.1 for a number and write it as 12,1.
  const std::size_t dot = contains(id, "[") ? id.find('.') : id.find_first_of(".,");
  Owner& owner = owners_[absl::HashOf(id.substr(0, dot))];
  // It also writes the step 12.0 as 12; but only jobs have a user.
  if (dot != std::string_view::npos || (owner.has_user && row[Column::user].empty())) {
    add_step(row, owner);
    return {};
  }
  owner = {.has_user = !row[Column::user].empty()};
  if (row.is_cut(Column::id) && !contains(id, "[")) {
    return fmt::format("sacct cut the job id {} short; run it with -P", excerpt(id));
  }
  return add_job(row, owner);
}

std::string SacctRows::add_job(const SacctLayout& row, Owner& owner) {
  const auto state = state_of(row);
  if (!state) return expected("a job's state", row[Column::state]);
  if (!state->finished) ++ledger_.unfinished;
  if (!state->finished || never_started(row)) return {};

  jobs::Job job{.outcome = state->outcome, .scheduler = jobs::Scheduler::slurm};
  if (std::string problem = read_times(row, job); !problem.empty()) return problem;
  if (job.outcome == jobs::Outcome::cancelled && job.wall_seconds == 0 && row[Column::state].starts_with('C'))
    return {};
  read_resources(row, job);
  if (!job.cores && row.has(Column::cpus)) return expected("a number of cores", row[Column::cpus]);
  const auto cpu = parse_slurm_duration(row[Column::total_cpu]);
  owner.zero_cpu = cpu == 0.0;
  if (!owner.zero_cpu) job.cpu_seconds = cpu;
  std::string_view exit_code = row[Column::exit_code];
  job.exit_code = take_integer<std::int32_t>(exit_code);

  const jobs::JobTexts texts{.id = row[Column::id],
                             .cluster = row[Column::cluster],
                             .user = row[Column::user],
                             .group = row[Column::group],
                             .account = row[Column::account],
                             .queue = row[Column::partition],
                             .name = row[Column::name],
                             .hosts = row.is_cut(Column::node_list) ? "" : row[Column::node_list]};
  ledger_.name(job, texts);
  owner.index = std::optional(ledger_.add(job));
  return {};
}

std::string SacctRows::read_times(const SacctLayout& row, jobs::Job& job) const {
  for (const auto& [column, member] :
       {std::pair(Column::submit, &jobs::Job::submit), std::pair(Column::start, &jobs::Job::start),
        std::pair(Column::end, &jobs::Job::end)}) {
    if (is_unset(row[column]) || row.is_cut(column)) continue;
    job.*member = parse_instant(row[column], ledger_.calendar(), order_);
    if (!(job.*member)) return expected("a time such as 2026-03-01T10:00:00", row[column]);
  }
  if (!row.has(Column::elapsed)) {
    if (!job.start || !job.end) return expected("a start and an end", row[Column::end]);
    job.wall_seconds = std::max(*job.end, *job.start) - *job.start;
    return {};
  }
  const jobs::OptionalNumber<std::uint32_t> elapsed = parse_slurm_duration(row[Column::elapsed]);
  if (!elapsed) return expected("an elapsed time such as 01:30:00", row[Column::elapsed]);
  job.wall_seconds = *elapsed;
  return {};
}

void SacctRows::add_step(const SacctLayout& row, const Owner& owner) {
  if (!owner.index) return;
  jobs::Job& job = ledger_.amend(*owner.index);
  if (owner.zero_cpu) job.cpu_seconds = 0.0;
  const std::uint64_t tasks = parse_slurm_amount(row[Column::tasks]).value_or(1);
  // The extern step has a task on each node, whatever the job does.
  if (tasks > 1 && !contains(row[Column::id], ".e")) job.many_tasks = true;

  // Slurm counts use in bytes, where it counts an allocation in MiB.
  auto memory = parse_slurm_amount(tres_value(whole_tres(row, Column::usage_tres), "mem"));
  if (const auto largest_task = parse_slurm_amount(row[Column::max_rss]); largest_task && !memory) {
    memory = times(*largest_task, std::max<std::uint64_t>(tasks, 1));
  }
  if (memory && *memory >= job.mem_used_bytes.value_or(0)) job.mem_used_bytes = memory;
}

}  // namespace spent::formats::accounting
