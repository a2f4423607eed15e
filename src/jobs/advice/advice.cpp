#include "jobs/advice/advice.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "jobs/advice/reasons.h"
#include "jobs/advice/sizing.h"
#include "jobs/pipelines.h"
#include "jobs/series.h"

namespace spent::jobs {
namespace {

using Queues = std::map<std::pair<Name, Name>, QueueHabits>;

/// From the whole ledger: other users' jobs show a queue's rules too.
Queues habits_of_queues(const Ledger& ledger) {
  Queues queues;
  for (std::size_t i = 0; i < ledger.size(); ++i) {
    const Job& job = ledger[i];
    QueueHabits& queue = queues[{job.cluster, job.queue}];
    const std::uint32_t cores = job.cores.value_or(0);
    queue.common_cores = std::gcd(queue.common_cores, cores);
    // Cores that are asked for by GPU show as a surplus, and say nothing of the queue.
    if (const auto asked = request_of(ledger, job).cores;
        asked && *asked < cores && job.gpus.value_or(0) == 0)
      queue.least_surplus = std::min(queue.least_surplus, cores - *asked);
    queue.most_node_cores = std::max(queue.most_node_cores, cores / std::max(1U, job.nodes.value_or(1)));
    if (queue.names.size() < kSeveralJobs) queue.names.insert(job.name);
    if (job.gpus == 0U) queue.has_jobs_without_gpus = true;
    queue.longest_limit = std::max<double>(queue.longest_limit, job.wall_requested_seconds.value_or(0));
    queue.most_node_bytes = std::max(queue.most_node_bytes, job.mem_requested_bytes.number().value_or(0) /
                                                                std::max(1U, job.nodes.value_or(1)));
  }
  return queues;
}

/// Use on other cores or GPUs says little of what a job needs on these.
auto shape_of(const Evidence& run) {
  const bool held_more = run.request.cores && *run.request.cores < run.job->cores.value_or(0);
  return std::tuple(held_more ? *run.request.cores : *run.job->cores, held_more,
                    held_more ? 0 : run.job->gpus.value_or(0));
}

Advice describe_runs(const Selection& selection, std::span<const Evidence> runs) {
  Advice advice;
  const Job& latest = *runs.back().job;
  advice.latest = &latest;
  advice.request = runs.back().request;
  advice.runs = runs.size();
  for (const Evidence& run : runs) advice.jobs.push_back(run.job);
  advice.cores.requested = latest.cores.number();
  advice.memory.requested = latest.mem_requested_bytes.number();
  advice.walltime.requested = latest.wall_requested_seconds.number();
  advice.gpus.requested = latest.gpus.number();
  Sum held;
  for (const Evidence& run : runs) {
    held.add(run.job->core_seconds(), selection.share_of(*run.job));
    // An empty optional is less than any value.
    advice.cores.peak = std::max(advice.cores.peak, run.busy_cores);
    if (run.memory) advice.memory.peak = std::max(advice.memory.peak.value_or(0), run.memory->job);
    advice.walltime.peak = std::max<double>(advice.walltime.peak.value_or(0), run.job->wall_seconds);
    const bool timed_out = run.job->outcome == Outcome::timeout;
    if (run.ran_out_of_memory) ++advice.memory.ran_out;
    if (timed_out) ++advice.walltime.ran_out;
    if (run.is_whole() || run.ran_out_of_memory || timed_out) ++advice.telling_runs;
  }
  advice.core_seconds = held.value();
  return advice;
}

void replay(const Selection& selection, Draft& draft) {
  Advice& advice = draft.advice;
  if (!advice.directives.empty()) {
    advice.fitted_runs = std::ranges::count_if(draft.runs, [&](const Evidence& run) {
      return fits_cores(draft, run) && fits_memory(draft, run) && fits_walltime(draft, run);
    });
  }
  const Tariff& tariff = selection.ledger().tariff();
  const Tariff::Shares freed{advice.cores.freed(), advice.gpus.freed(), advice.memory.freed()};
  Sum cores, gpus, billing, cost;
  for (const Evidence& run : draft.runs) {
    const double share = selection.share_of(*run.job);
    if (advice.cores.advised)
      cores.add(std::optional(std::max(0.0, *advice.cores.requested - *advice.cores.advised) *
                              run.job->wall_seconds),
                share);
    if (advice.gpus.advised) gpus.add(run.job->gpu_seconds(), share * freed.gpus);
    if (!advice.cores.advised && !advice.gpus.advised && !advice.memory.advised) continue;
    billing.add(tariff.billing_seconds(*run.job, freed), share);
    cost.add(tariff.cost(*run.job, freed), share);
  }
  advice.saved_core_seconds = cores.value();
  advice.saved_gpu_seconds = gpus.value();
  advice.saved_billing_seconds = billing.value();
  advice.saved_cost = cost.exact();
}

void advise_series(const Selection& selection, const Series& series, const Queues& queues,
                   std::vector<Advice>& all) {
  const std::string_view not_one_job = why_not_one_job(selection.ledger(), series);
  std::vector<Evidence> runs;
  runs.reserve(series.runs.size());
  for (const Job* job : series.runs) runs.push_back(evidence_of(selection.ledger(), *job));
  // One run that differs may be a trial; two mean that the script has changed.
  const auto latest_shape = shape_of(runs.back());
  const auto is_latest_shape = [&](const Evidence& run) { return shape_of(run) == latest_shape; };
  const bool has_changed = std::ranges::count_if(runs, is_latest_shape) >= 2;
  const auto changed_at = std::ranges::find_if(runs, is_latest_shape)->job->start;
  if (not_one_job.empty()) std::ranges::stable_sort(runs, {}, shape_of);

  for (auto first = runs.begin(); first != runs.end();) {
    const auto last = std::find_if(first, runs.end(), [&](const Evidence& run) {
      return not_one_job.empty() && shape_of(run) != shape_of(*first);
    });
    const std::span<const Evidence> alike(first, last);
    first = last;
    const Job& latest = *alike.back().job;
    Draft draft{alike,
                queues.at({latest.cluster, latest.queue}),
                describe_runs(selection, alike),
                {},
                selection.ledger().text(latest.gpu_type)};
    Advice& advice = draft.advice;
    advice.one_of_several = alike.size() < runs.size();
    const bool superseded = has_changed && changed_at && latest.start && *latest.start < *changed_at;
    advice.reason = superseded ? reason::kSuperseded : not_one_job;
    if (advice.enough_runs() && advice.reason.empty()) {
      size_gpus(draft);
      size_cores(draft);
      size_memory(draft);
      size_walltime(draft);
      write_directives(draft);
      write_cautions(selection.ledger(), draft);
      replay(selection, draft);
    }
    all.push_back(std::move(advice));
  }
}

}  // namespace

std::string_view why_not_one_job(const Ledger& ledger, const Series& series) {
  constexpr std::array<std::string_view, 9> kDefaultNames = {"",    "wrap", "sbatch",      "STDIN", "bash",
                                                             "zsh", "sh",   "interactive", "tcsh"};
  const auto request = [](const Job* job) {
    return std::tuple(*job->cores, *job->gpus, *job->mem_requested_bytes, *job->wall_requested_seconds);
  };
  const Job& latest = series.latest();
  const std::string_view name = ledger.text(latest.name);
  const bool is_workflow = is_uuid(name);
  if (latest.rule != Name::unknown || (!is_workflow && std::ranges::count(kDefaultNames, name) == 0))
    return {};
  if (std::ranges::all_of(series.runs, [&](const Job* job) { return request(job) == request(&latest); }))
    return {};
  return is_workflow ? reason::kNoRule : reason::kNoName;
}

std::string_view Draft::gap_in(std::string_view Evidence::*why) const {
  std::size_t measured = 0;
  std::string_view gap = reason::kCutShort;
  for (const Evidence& run : runs) {
    if ((run.*why).empty()) {
      // A run that failed early used less than the job needs.
      if (run.is_whole() || run.job->outcome == Outcome::timeout || run.ran_out_of_memory) ++measured;
    } else if (run.is_whole()) {
      gap = run.*why;
      if (run.job->wall_seconds >= kBriefSeconds) return gap;
    }
  }
  if (measured < kFewestRuns) return gap;
  return std::ranges::any_of(runs, &Evidence::is_whole) ? "" : reason::kCutShort;
}

std::vector<Advice> advise(const Selection& selection) {
  const Queues queues = habits_of_queues(selection.ledger());
  std::vector<Advice> all;
  for_each_series(selection, [&](const Series& series) { advise_series(selection, series, queues, all); });
  const auto rank = [](const Advice& advice) {
    return std::tuple(
        advice.enough_runs(),
        std::max(advice.saved_core_seconds.value_or(0) + kCoresForGpu * advice.saved_gpu_seconds.value_or(0),
                 advice.saved_billing_seconds.value_or(0)),
        !advice.directives.empty(), advice.core_seconds);
  };
  std::ranges::stable_sort(all, std::greater(), rank);
  return all;
}

}  // namespace spent::jobs
