#include "formats/accounting/sacct_figures.h"

#include <algorithm>
#include <cmath>

#include "base/scan.h"
#include "formats/accounting/sacct_values.h"
#include "jobs/hosts.h"

namespace spent::formats::accounting {
namespace {

/// A list that was cut still holds its whole items.
std::string_view whole_tres(const SacctRow& row, Column column) {
  const std::string_view list = row[column];
  return row.is_cut(column) ? list.substr(0, list.rfind(',') + 1) : list;
}

Amount either(std::string_view value, std::string_view otherwise) {
  const Amount count = parse_slurm_amount(value);
  return count ? count : parse_slurm_amount(otherwise);
}

/// Slurm counts an allocation in MiB, where it counts use in bytes.
Amount held_memory(const Tres& tres) { return parse_slurm_amount(tres.mem, 1 << 20); }

/// AllocTRES names GPUs only where the site has asked Slurm to account for them.
Amount gpus_of(const SacctRow& row, const Tres& held, Amount nodes) {
  Amount gpus;
#pragma GCC unroll 4
  for (const Column column : {Column::alloc_tres, Column::alloc_gres, Column::req_tres, Column::req_gres}) {
    if (!row.has(column) || gpus.value_or(0) > 0) continue;
    const std::string_view list = whole_tres(row, column);
    const bool is_tres = column == Column::alloc_tres || column == Column::req_tres;
    // In a TRES list, GPUs come before memory.
    if (row.is_cut(column) && !(is_tres && contains(list, "mem="))) continue;
    gpus = column == Column::alloc_tres ? held.gpus()
           : is_tres                    ? Tres(list).gpus()
                                        : gres_gpus(list, column == Column::req_gres ? nodes.value_or(1) : 1);
  }
  return gpus;
}

jobs::OptionalNumber<double> total_cpu(const SacctRow& row) {
  if (const auto total = parse_slurm_duration(row[Column::total_cpu])) return total;
  const auto user = parse_slurm_duration(row[Column::user_cpu]);
  const auto system = parse_slurm_duration(row[Column::system_cpu]);
  return user ? *user + system.value_or(0) : user;
}

bool lacks_system_cpu(const SacctRow& row) {
  return !row.has(Column::total_cpu) && !row.has(Column::system_cpu) && row.has(Column::user_cpu);
}

/// A sample of nothing is no sample.
Amount unless_zero(Amount amount) { return amount == 0U ? Amount() : amount; }

}  // namespace

std::string_view read_holding(const SacctRow& row, jobs::Job& job) {
  const Tres held(whole_tres(row, Column::alloc_tres));
  Amount cores = either(row[Column::cpus], held.cpu);
  if (const auto time = parse_slurm_duration(cores ? "" : row[Column::core_time]))
    cores = std::optional(std::round(*time / std::max(job.wall_seconds, 1U)));
  Amount nodes = either(row[Column::nodes], held.node);
  if (!nodes && !row.is_cut(Column::node_list) && !is_unset(row[Column::node_list]))
    nodes = unless_zero(jobs::count_hosts(row[Column::node_list]));
  job.cores = cores;
  job.nodes = nodes;
  job.gpus = gpus_of(row, held, nodes);
  job.billing = parse_slurm_amount(held.billing);
  job.energy_joules = unless_zero(either(row.is_cut(Column::energy) ? "" : row[Column::energy], held.energy));
  job.mem_requested_bytes = held_memory(held);
  if (!job.mem_requested_bytes) job.mem_requested_bytes = parse_req_mem(row[Column::req_mem], cores, nodes);
  if (!job.mem_requested_bytes)
    job.mem_requested_bytes = held_memory(Tres(whole_tres(row, Column::req_tres)));
  job.wall_requested_seconds = parse_slurm_duration(row[Column::limit]);
  if (const Amount minutes = jobs::parse_amount(row[Column::limit_minutes]))
    job.wall_requested_seconds = times(*minutes, 60);
  return held.gpu_type;
}

void read_use(const SacctRow& row, jobs::Job& job) {
  // Whatever was measured took a millisecond at least. Zero comes from -X, or from a cluster that gathers
  // nothing.
  if (const auto cpu = total_cpu(row); cpu != 0.0) job.cpu_seconds = cpu;
  job.cpu_is_lower_bound = job.cpu_seconds && lacks_system_cpu(row);
  // sacct itself gives memory only for steps, but exports that leave those out move it here.
  if (row[Column::usage_tres].empty() && row[Column::max_rss].empty()) return;
  job.mem_used_bytes = unless_zero(parse_slurm_amount(Tres(whole_tres(row, Column::usage_tres)).mem));
  if (job.mem_used_bytes) return;
  job.mem_used_bytes = unless_zero(parse_slurm_amount(row[Column::max_rss]));
  job.mem_is_lower_bound =
      job.mem_used_bytes && job.cores != 1U && parse_slurm_amount(row[Column::tasks]) != 1U;
}

bool read_holding_and_use(const SacctRow& row, jobs::Step& step, bool wants_request) {
  using enum jobs::Step::Kind;
  // A third of most dumps' rows.
  if (step.kind == external && is_word(row[Column::max_rss], "0") &&
      row[Column::total_cpu].starts_with("00:00."))
    return false;
  const Tres used(whole_tres(row, Column::usage_tres));
  // TotalCPU is exact, but is zero on some versions and misses processes that were killed. The others are
  // samples.
  step.cpu_seconds = total_cpu(row);
  auto sampled = parse_slurm_duration(used.cpu);
  step.task_mem_bytes = unless_zero(parse_slurm_amount(row[Column::max_rss]));
  if (!step.task_mem_bytes)
    step.task_mem_bytes = unless_zero(parse_slurm_amount(Tres(whole_tres(row, Column::max_usage_tres)).mem));
  step.mem_bytes = unless_zero(parse_slurm_amount(used.mem));
  const Amount each =
      step.task_mem_bytes ? step.task_mem_bytes : unless_zero(parse_slurm_amount(row[Column::mean_rss]));
  const auto mean = parse_slurm_duration(row[Column::mean_cpu]);
  if (step.kind == external && !step.mem_bytes && !each &&
      larger(larger(step.cpu_seconds, sampled), mean).value_or(0) < 1)
    return false;

  step.cores = parse_slurm_amount(row[Column::cpus]);
  step.nodes = parse_slurm_amount(row[Column::nodes]);
  if (wants_request || !step.cores || !step.nodes) {
    const Tres held(whole_tres(row, Column::alloc_tres));
    step.cores = either(row[Column::cpus], held.cpu);
    step.nodes = either(row[Column::nodes], held.node);
    step.mem_requested_bytes = held_memory(held);
  }
  step.tasks = unless_zero(parse_slurm_amount(row[Column::tasks]));
  if (!step.tasks && (step.kind == script || step.cores == 1U)) step.tasks = 1;
  if (!step.tasks && step.kind == external) step.tasks = step.nodes.value_or(1);

  if (mean && step.tasks && !sampled) sampled = *mean * *step.tasks;
  const double exact = step.cpu_seconds.value_or(0);
  if (sampled && *sampled > (exact > 0 ? exact * 1.1 + 1 : 0)) step.cpu_seconds = sampled;
  if (!step.mem_bytes && each && step.tasks) step.mem_bytes = times(*each, *step.tasks);
  step.gpu_percent = parse_slurm_amount(used.gpu_percent);
  if (const Amount bytes = parse_slurm_amount(used.gpu_mem)) step.gpu_mem_mebibytes = Amount(*bytes >> 20);
  return true;
}

}  // namespace spent::formats::accounting
