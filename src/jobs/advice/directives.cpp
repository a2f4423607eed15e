#include <fmt/core.h>

#include <cmath>
#include <string>
#include <utility>

#include "base/scan.h"
#include "jobs/advice/sizing.h"

namespace spent::jobs {
namespace {

std::string count_text(double count) { return fmt::format("{:.0f}", std::ceil(count)); }

std::string memory_text(double bytes, std::string_view mebi, std::string_view gibi) {
  const double mebibytes = std::ceil(bytes / (1 << 20));
  return std::fmod(mebibytes, 1024) == 0 ? count_text(mebibytes / 1024).append(gibi)
                                         : count_text(mebibytes).append(mebi);
}

std::string clock_text(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
  return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// The chunk with one amount changed or added, and all else as it was written.
std::string with_amount(std::string_view chunk, std::string_view key, const std::string& value) {
  const std::string item = fmt::format("{}={}", key, value);
  std::string changed;
  bool found = false;
  while (!chunk.empty()) {
    const std::string_view old = take_until(chunk, ':');
    const bool is_key = old.substr(0, old.find('=')) == key;
    changed.append(changed.empty() ? "" : ":").append(is_key ? item : old);
    found |= is_key;
  }
  return found ? changed : changed + ":" + item;
}

void add_slurm_cores(Draft& draft) {
  Advice& advice = draft.advice;
  const Request& request = advice.request;
  // The script may ask for the same cores as more tasks than the log shows, so the tasks are stated too.
  if (!request.tasks) advice.directives.push_back({"--ntasks", count_text(advice.tasks), {}});
  // Smaller tasks would otherwise crowd onto the first node, past its memory.
  if (draft.nodes() > 1) {
    const auto node_tasks = advice.tasks / draft.nodes();
    advice.directives.push_back({"--ntasks-per-node", count_text(node_tasks), {}});
  }
  Directive cores{"--cpus-per-task", count_text(*advice.cores.advised / advice.tasks), {}};
  if (advice.latest->gpus.value_or(0) > 0 && !request.has_option("--cpus-per-task"))
    cores.replaces.emplace_back("--cpus-per-gpu");
  if (!request.cores) cores.replaces.emplace_back("--exclusive");
  advice.directives.push_back(std::move(cores));
}

void add_slurm_memory(Draft& draft) {
  using enum Request::MemoryBy;
  const Request::MemoryBy by = draft.advice.request.memory_by;
  Directive memory{by == core  ? "--mem-per-cpu"
                   : by == gpu ? "--mem-per-gpu"
                               : "--mem",
                   memory_text(*draft.memory_each, "M", "G"),
                   {}};
  if (by == unknown) {
    memory.replaces.emplace_back("--mem-per-cpu");
    if (draft.advice.latest->gpus.value_or(0) > 0) memory.replaces.emplace_back("--mem-per-gpu");
  }
  draft.advice.directives.push_back(std::move(memory));
}

void add_slurm_lines(Draft& draft) {
  Advice& advice = draft.advice;
  // On fewer nodes the same tasks would need more memory on each.
  const bool by_node = draft.memory_each && advice.request.memory_by != Request::MemoryBy::core;
  if (draft.nodes() > 1 && draft.has_fixed_nodes() && (by_node || advice.cores.changes()))
    advice.directives.push_back({"--nodes", count_text(draft.nodes()), {}});
  if (advice.cores.changes()) add_slurm_cores(draft);
  if (draft.memory_each) add_slurm_memory(draft);
  if (advice.gpus.changes() && advice.gpus.advised > 0.0) {
    const std::string type = draft.gpu_type.empty() ? "" : std::string(draft.gpu_type) + ":";
    advice.directives.push_back({"--gres",
                                 "gpu:" + type + count_text(*advice.gpus.advised),
                                 {"--gpus", "--gpus-per-node", "--gpus-per-task"}});
  }
  if (advice.walltime.changes())
    advice.directives.push_back({"--time", clock_text(*advice.walltime.advised), {}});
}

/// One line holds the whole of a chunk, so it repeats whatever does not change.
void add_chunk_line(Draft& draft, std::string_view cores_key, std::string_view memory_key) {
  Advice& advice = draft.advice;
  const Request& request = advice.request;
  std::string spec(request.spec);
  if (advice.cores.changes())
    spec = with_amount(spec, cores_key, count_text(*advice.cores.advised / request.chunks));
  if (draft.memory_each && !memory_key.empty())
    spec = with_amount(spec, memory_key, memory_text(*draft.memory_each, "mb", "gb"));
  if (spec == request.spec) return;
  if (request.syntax == Request::Syntax::task_list) {
    advice.directives.push_back({"-L tasks", spec.substr(spec.find('=') + 1), {}});
  } else if (request.syntax == Request::Syntax::nodes) {
    advice.directives.push_back({"-l nodes", std::move(spec), {}});
  } else {
    // PBS logs a request by these as a select of one chunk, and refuses them beside one.
    advice.directives.push_back({"-l select", std::move(spec), {}});
    if (request.chunks == 1 && !request.tasks) advice.directives.back().replaces = {"-l ncpus", "-l mem"};
  }
}

void add_pbs_lines(Draft& draft) {
  using enum Request::Syntax;
  Advice& advice = draft.advice;
  const Request& request = advice.request;
  if (request.syntax == select) add_chunk_line(draft, "ncpus", "mem");
  if (request.syntax == task_list) add_chunk_line(draft, "lprocs", "memory");
  if (request.syntax == nodes) add_chunk_line(draft, "ppn", "");
  if (request.syntax == ncpus && advice.cores.changes())
    advice.directives.push_back({"-l ncpus", count_text(*advice.cores.advised), {}});
  if (draft.memory_each && request.memory_by != Request::MemoryBy::chunk) {
    advice.directives.push_back({request.memory_by == Request::MemoryBy::process ? "-l pmem" : "-l mem",
                                 memory_text(*draft.memory_each, "mb", "gb"),
                                 {}});
  }
  if (advice.walltime.changes())
    advice.directives.push_back({"-l walltime", clock_text(*advice.walltime.advised), {}});
}

}  // namespace

std::string Directive::line() const {
  return fmt::format("{} {}={}", option.starts_with("--") ? "#SBATCH" : "#PBS", option, value);
}

void write_directives(Draft& draft) {
  (draft.advice.request.syntax == Request::Syntax::sbatch ? add_slurm_lines : add_pbs_lines)(draft);
}

}  // namespace spent::jobs
