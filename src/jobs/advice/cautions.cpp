#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "jobs/advice/sizing.h"
#include "jobs/pipelines.h"
#include "jobs/series.h"

namespace spent::jobs {
namespace {

std::string listed(std::span<const std::string_view> options, std::string_view last_joint) {
  if (options.size() == 1) return std::string(options.front());
  return fmt::format("{} {} {}", fmt::join(options.first(options.size() - 1), ", "), last_joint,
                     options.back());
}

void caution_of_other_options(Advice& advice) {
  std::vector<std::string_view> replaced;
  std::vector<std::string_view> overriding;
  for (const Directive& directive : advice.directives) {
    if (advice.request.has_option(directive.option)) overriding.emplace_back(directive.option);
    for (const std::string_view other : directive.replaces)
      (advice.request.has_option(other) ? overriding : replaced).push_back(other);
  }
  if (!replaced.empty())
    advice.cautions.push_back(fmt::format("If the script has {}, take that out.", listed(replaced, "or")));
  if (!overriding.empty()) {
    advice.cautions.push_back(
        fmt::format("The command line overrides the script, so take {} off it.", listed(overriding, "and")));
  }
}

void caution_of_tasks(Draft& draft) {
  Advice& advice = draft.advice;
  if (!advice.cores.changes() || advice.cores.grows() ||
      !std::ranges::all_of(draft.runs, &Evidence::tasks_assumed))
    return;
  advice.cautions.emplace_back(
      "The log shows one task. If the script starts MPI ranks itself, keep its cores.");
  const std::uint32_t gpus = advice.latest->gpus.value_or(0);
  if (gpus > 1 && !advice.gpus.changes() && advice.request.syntax == Request::Syntax::sbatch)
    advice.cautions.push_back(fmt::format("If it has --gpus-per-task, put --gpus={} in its place.", gpus));
}

void caution_of_limits(Draft& draft) {
  Advice& advice = draft.advice;
  if (advice.walltime.grows() && *advice.walltime.advised > draft.queue.longest_limit)
    advice.cautions.emplace_back("No job in the log had so much time in this queue, which may not allow it.");
  if (advice.memory.grows() && *advice.memory.advised / draft.nodes() > draft.queue.most_node_bytes)
    advice.cautions.emplace_back(
        "No job in the log had so much memory in this queue, which may not have it.");
  if (advice.memory.changes() && !advice.memory.grows() && *advice.walltime.peak < kBriefSeconds)
    advice.cautions.emplace_back("Runs this short may have reached their peak memory between samples.");
}

void caution_of_gpus(Advice& advice) {
  if (advice.gpus.advised == 0.0) {
    advice.cautions.emplace_back(
        "Find out why the program does not use its GPUs. If it is not meant to, take them out of the request "
        "and choose a queue without any.");
  } else if (advice.gpus.changes()) {
    advice.cautions.emplace_back(
        "The log has only the sum over its GPUs. Check that its data fits the memory of fewer.");
  }
}

}  // namespace

void write_cautions(const Ledger& ledger, Draft& draft) {
  Advice& advice = draft.advice;
  caution_of_gpus(advice);
  if (advice.directives.empty()) return;
  // A pipeline writes the script itself.
  if (task_of(ledger, *advice.latest).pipeline != Pipeline::none) return caution_of_limits(draft);
  if (const std::string_view component = component_of(ledger, *advice.latest); !component.empty()) {
    advice.cautions.push_back(fmt::format(
        "These lines go in component {} of the script, counting from 0; #SBATCH hetjob starts the next.",
        component));
  }
  caution_of_other_options(advice);
  caution_of_tasks(draft);
  caution_of_limits(draft);
}

}  // namespace spent::jobs
