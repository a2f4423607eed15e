#include "jobs/advice/configuration.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace spent::jobs {
namespace {

/// What changes of one task: cores, MiB on each node, and minutes.
struct TaskAmounts {
  std::optional<double> cores, mebibytes, minutes;
};

/// A task may have advice for several requests, as when a retry asks for more. It gets the most of each.
std::map<std::string, TaskAmounts> amounts_by_task(const Ledger& ledger, std::span<const Advice> all,
                                                   Pipeline pipeline) {
  std::map<std::string, TaskAmounts> tasks;
  for (const Advice& advice : all) {
    const Task task = task_of(ledger, *advice.latest);
    if (task.pipeline != pipeline) continue;
    const auto take = [&](std::optional<double> TaskAmounts::*amount, const ResourceAdvice& resource,
                          double unit, bool anyway = false) {
      if (!resource.changes() && !(anyway && resource.advised)) return;
      std::optional<double>& most = tasks[std::string(task.name)].*amount;
      most = std::max(most.value_or(0), std::ceil(*resource.advised / unit));
    };
    take(&TaskAmounts::cores, advice.cores, advice.tasks);
    // The site's default for memory shrinks with the cores.
    take(&TaskAmounts::mebibytes, advice.memory,
         (1 << 20) * static_cast<double>(std::max(1U, advice.latest->nodes.value_or(1))),
         advice.cores.changes());
    take(&TaskAmounts::minutes, advice.walltime, 60);
  }
  return tasks;
}

std::string nextflow_configuration(const std::map<std::string, TaskAmounts>& tasks) {
  std::string text = "process {\n";
  for (const auto& [name, task] : tasks) {
    // In a job's name, the colons between a process and its workflows have become underscores.
    text += fmt::format("    withName: '{}' {{\n", absl::StrReplaceAll(name, {{"_", "[_:]"}}));
    if (task.cores) text += fmt::format("        cpus = {:.0f}\n", *task.cores);
    if (task.mebibytes) {
      const bool is_whole = std::fmod(*task.mebibytes, 1024) == 0;
      text += fmt::format("        memory = '{:.0f} {}'\n", *task.mebibytes / (is_whole ? 1024 : 1),
                          is_whole ? "GB" : "MB");
    }
    if (task.minutes) text += fmt::format("        time = '{:.0f}m'\n", *task.minutes);
    text += "    }\n";
  }
  return text + "}";
}

std::string snakemake_configuration(const std::map<std::string, TaskAmounts>& tasks) {
  std::string threads;
  std::string resources;
  for (const auto& [name, task] : tasks) {
    const bool is_plain =
        std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    const std::string key = is_plain ? name : "'" + absl::StrReplaceAll(name, {{"'", "''"}}) + "'";
    if (task.cores) threads += fmt::format("\n  {}: {:.0f}", key, *task.cores);
    if (task.mebibytes || task.minutes) resources += fmt::format("\n  {}:", key);
    if (task.mebibytes) resources += fmt::format("\n    mem_mb: {:.0f}", *task.mebibytes);
    if (task.minutes) resources += fmt::format("\n    runtime: {:.0f}", *task.minutes);
  }
  if (!threads.empty()) threads = "set-threads:" + threads + (resources.empty() ? "" : "\n");
  return resources.empty() ? threads : threads + "set-resources:" + resources;
}

}  // namespace

std::string pipeline_configuration(const Ledger& ledger, std::span<const Advice> advice, Pipeline pipeline) {
  const std::map<std::string, TaskAmounts> tasks = amounts_by_task(ledger, advice, pipeline);
  if (tasks.empty()) return {};
  return pipeline == Pipeline::nextflow ? nextflow_configuration(tasks) : snakemake_configuration(tasks);
}

std::string lines_to_paste(const Ledger& ledger, const Advice& advice) {
  if (const Pipeline pipeline = task_of(ledger, *advice.latest).pipeline; pipeline != Pipeline::none)
    return pipeline_configuration(ledger, {&advice, 1}, pipeline);
  std::string lines;
  for (const Directive& directive : advice.directives)
    lines.append(lines.empty() ? "" : "\n").append(directive.line());
  return lines;
}

}  // namespace spent::jobs
