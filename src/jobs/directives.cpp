#include <fmt/core.h>

#include <cmath>

#include "jobs/advice.h"

namespace spent::jobs {
namespace {

std::uint64_t divide_up(double amount, double parts) {
  return static_cast<std::uint64_t>(std::ceil(amount / parts));
}

/// The advised cores on as few nodes as hold them, filling none fuller than the job does now.
struct Layout {
  std::uint64_t cores = 1;
  std::uint64_t nodes = 1;
  std::uint64_t cores_per_node = 1;
  std::uint64_t gpus_per_node = 0;

  explicit Layout(const Advice& advice) {
    const Job& job = *advice.latest;
    const double held = std::max(1U, job.cores.value_or(1));
    const double held_nodes = std::max(1U, job.nodes.value_or(1));
    const double wanted = advice.cores.advised.value_or(held);
    const double gpus = job.gpus.value_or(0);
    // Fewer nodes would have fewer GPUs.
    const double kept = gpus > 0 ? 1 : std::min(1.0, wanted / held);
    cores = divide_up(wanted, 1);
    nodes = divide_up(held_nodes * kept - 1e-9, 1);
    cores_per_node = divide_up(wanted, static_cast<double>(nodes));
    gpus_per_node = divide_up(gpus, static_cast<double>(nodes));
  }
};

std::string memory_text(double bytes, std::uint64_t parts, std::string_view mebi, std::string_view gibi) {
  const std::uint64_t mebibytes = divide_up(bytes, static_cast<double>(parts) * (1 << 20));
  if (mebibytes % 1024 == 0) return fmt::format("{}{}", mebibytes / 1024, gibi);
  return fmt::format("{}{}", mebibytes, mebi);
}

std::string clock_text(double seconds) {
  const std::uint64_t whole = divide_up(seconds, 1);
  return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::vector<std::string> slurm_directives(const Advice& advice, const Layout& layout) {
  std::vector<std::string> lines;
  const Job& job = *advice.latest;
  const bool spread = job.nodes.value_or(1) > 1;
  if (advice.cores.advised) {
    if (spread) lines.push_back(fmt::format("#SBATCH --nodes={}", layout.nodes));
    lines.push_back(
        fmt::format("#SBATCH --{}={}", spread || job.many_tasks ? "ntasks" : "cpus-per-task", layout.cores));
  }
  if (advice.memory.advised) {
    lines.push_back("#SBATCH --mem=" + memory_text(*advice.memory.advised, layout.nodes, "M", "G"));
  }
  if (advice.walltime.advised) lines.push_back("#SBATCH --time=" + clock_text(*advice.walltime.advised));
  return lines;
}

std::string torque_nodes(const Layout& layout) {
  std::string line = fmt::format("#PBS -l nodes={}:ppn={}", layout.nodes, layout.cores_per_node);
  if (layout.gpus_per_node > 0) line += fmt::format(":gpus={}", layout.gpus_per_node);
  return line;
}

/// One line holds the whole request, so it repeats whatever has no advice.
std::string pbs_select(const Advice& advice, const Layout& layout) {
  std::string line = fmt::format("#PBS -l select={}:ncpus={}", layout.nodes, layout.cores_per_node);
  if (const auto memory = advice.memory.advised ? advice.memory.advised : advice.memory.requested) {
    line += ":mem=" + memory_text(*memory, layout.nodes, "mb", "gb");
  }
  if (layout.gpus_per_node > 0) line += fmt::format(":ngpus={}", layout.gpus_per_node);
  return line;
}

}  // namespace

std::vector<std::string> directives(const Advice& advice) {
  const Layout layout(advice);
  if (advice.latest->scheduler == Scheduler::slurm) return slurm_directives(advice, layout);
  std::vector<std::string> lines;
  if (advice.latest->scheduler == Scheduler::pbs) {
    if (advice.cores.advised || advice.memory.advised) lines.push_back(pbs_select(advice, layout));
  } else {
    if (advice.cores.advised) lines.push_back(torque_nodes(layout));
    if (advice.memory.advised)
      lines.push_back("#PBS -l mem=" + memory_text(*advice.memory.advised, 1, "mb", "gb"));
  }
  if (advice.walltime.advised) lines.push_back("#PBS -l walltime=" + clock_text(*advice.walltime.advised));
  return lines;
}

}  // namespace spent::jobs
