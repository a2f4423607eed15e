#include "jobs/request.h"

#include <algorithm>

#include "base/scan.h"

namespace spent::jobs {
namespace {

/// The value of `key` in a list of `key=value`; empty if the key stands alone.
std::optional<std::string_view> item_in(std::string_view list, char separator, std::string_view key) {
  while (!list.empty()) {
    std::string_view item = take_until(list, separator);
    if (take_until(item, '=') == key) return item;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> positive_in(std::string_view list, char separator, std::string_view key) {
  const auto count = parse_integer<std::uint32_t>(item_in(list, separator, key).value_or(""));
  return count == 0U ? std::nullopt : count;
}

std::optional<std::uint32_t> product_of(std::uint32_t count, std::optional<std::uint32_t> each) {
  if (!each) return std::nullopt;
  return OptionalNumber<std::uint32_t>(std::optional(std::uint64_t{count} * *each)).optional();
}

void read_slurm_request(const Job& job, Request& request) {
  using enum Request::MemoryBy;
  const auto count = [&](std::string_view key) { return positive_in(request.lines, '\n', key); };
  request.cores = count("cpus");
  request.exclusive = request.has_option("--exclusive");
  request.tasks = count("--ntasks");
  if (!request.tasks && job.nodes) request.tasks = product_of(*job.nodes, count("--ntasks-per-node"));
  if (const auto each = count("--cpus-per-task"); !request.tasks && each && job.cores && *job.cores >= *each)
    request.tasks = *job.cores / *each;

  const auto by = item_in(request.lines, '\n', "memory-by");
  if (request.has_option("--mem-per-gpu") && job.gpus.value_or(0) > 0) {
    request.memory_by = gpu;
  } else if (request.has_option("--mem-per-cpu") || by == "core") {
    request.memory_by = core;
  } else if (request.has_option("--mem") || by == "node") {
    request.memory_by = node;
  }
}

void read_chunks(Request& request, Request::Syntax syntax, std::string_view spec) {
  request.syntax = syntax;
  request.spec = spec;
  request.unlike_chunks = contains(spec, "+") || contains(spec, " ");
  take_prefix(spec, "tasks=");
  request.chunks = std::max(1U, parse_integer<std::uint32_t>(take_until(spec, ':')).value_or(1));
}

void read_pbs_layout(const Job& job, Request& request) {
  using enum Request::Syntax;
  const auto line = [&](std::string_view key) { return item_in(request.lines, '\n', key); };
  // PBS adds a select to a request by nodes, and refuses a script that has both.
  if (const auto spec = line("nodes")) {
    read_chunks(request, nodes, *spec);
  } else if (const auto chunks = line("select")) {
    read_chunks(request, select, *chunks);
    request.tasks = product_of(request.chunks, positive_in(*chunks, ':', "mpiprocs"));
    request.threads = positive_in(*chunks, ':', "ompthreads").value_or(1);
    return;
  } else if (const auto list = line("-L")) {
    read_chunks(request, task_list, *list);
    request.tasks = request.chunks;
    return;
  } else if (line("procs")) {
    request.syntax = procs;
  } else if (line("ncpus") || job.scheduler == Scheduler::pbs) {
    request.syntax = ncpus;
  } else {
    read_chunks(request, nodes, "1");
  }
  // Over several nodes each slot is a line of PBS_NODEFILE, from which mpirun takes its ranks.
  if (request.syntax == procs || request.chunks > 1 || request.unlike_chunks || job.nodes.value_or(1) > 1)
    request.tasks = job.cores.optional();
}

void read_pbs_request(const Job& job, std::string_view other, Request& request) {
  using enum Request::MemoryBy;
  read_pbs_layout(job, request);
  request.cores = job.cores.optional();
  const auto resource = [&](std::string_view key) { return item_in(other, '\n', key); };
  request.exclusive = contains(request.spec, "#excl") ||
                      contains(resource("Resource_List.place").value_or(""), "excl") ||
                      resource("Resource_List.naccesspolicy") == "singlejob";
  if (request.syntax == Request::Syntax::select || request.syntax == Request::Syntax::task_list) {
    request.memory_by = chunk;
  } else if (item_in(request.lines, '\n', "mem")) {
    request.memory_by = total;
  } else if (item_in(request.lines, '\n', "pmem")) {
    request.memory_by = process;
  } else {
    const bool is_virtual = resource("Resource_List.vmem") || resource("Resource_List.pvmem");
    request.memory_by = is_virtual ? address_space : total;
  }
}

}  // namespace

bool Request::has_option(std::string_view option) const { return item_in(lines, '\n', option).has_value(); }

Request request_of(const Ledger& ledger, const Job& job) {
  Request request;
  request.lines = ledger.text(job.request);
  if (job.scheduler == Scheduler::slurm) {
    read_slurm_request(job, request);
  } else {
    read_pbs_request(job, ledger.text(job.other), request);
  }
  return request;
}

}  // namespace spent::jobs
