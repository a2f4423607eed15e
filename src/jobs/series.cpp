#include "jobs/series.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "jobs/pipelines.h"

namespace spent::jobs {
namespace {

Series series_of(const Selection& selection, std::span<const Job* const> runs) {
  Series series{runs};
  for (const Job* run : runs) {
    series.usage.add(selection, *run);
    const Tariff::Shares unused{.memory = std::max(0.0, 1 - run->mem_efficiency().value_or(1))};
    series.unused_memory_billing_seconds +=
        selection.ledger().tariff().billing_seconds(*run, unused).value_or(0) * selection.share_of(*run);
    // An empty optional is less than any value.
    series.peak_busy_cores = std::max(series.peak_busy_cores, run->busy_cores());
    series.peak_mem_bytes = std::max(series.peak_mem_bytes, run->measured_mem_bytes());
    series.peak_wall_seconds = std::max<double>(series.peak_wall_seconds, run->wall_seconds);
  }
  return series;
}

}  // namespace

std::size_t Series::count(Outcome outcome) const {
  return static_cast<std::size_t>(
      std::count_if(runs.begin(), runs.end(), [&](const Job* run) { return run->outcome == outcome; }));
}

std::string_view component_of(const Ledger& ledger, const Job& job) {
  const std::string_view rest = ledger.text(job.id_rest);
  return rest.starts_with('+') ? rest.substr(1) : "";
}

std::string part_of(const Ledger& ledger, const Job& job) {
  if (const Task task = task_of(ledger, job); task.pipeline != Pipeline::none)
    return std::string(task.pipeline == Pipeline::nextflow ? "process " : "rule ").append(task.name);
  const std::string_view component = component_of(ledger, job);
  return component.empty() ? "" : std::string("component ").append(component);
}

void for_each_series(const Selection& selection, const std::function<void(const Series&)>& visit) {
  std::vector<const Job*> jobs = selection.jobs();
  const Ledger& ledger = selection.ledger();
  std::vector<bool> names_component(ledger.name_count());
  // The first name of each Nextflow process stands for its others.
  std::vector<Name> stands_for(ledger.name_count());
  std::map<std::string_view, Name> processes;
  for (const Job* job : jobs) {
    names_component[static_cast<std::size_t>(job->id_rest)] = !component_of(ledger, *job).empty();
    Name& name = stands_for[static_cast<std::size_t>(job->name)];
    if (name != Name::unknown || job->rule != Name::unknown) continue;
    const Task task = task_of(ledger, *job);
    name = task.pipeline == Pipeline::nextflow ? processes.try_emplace(task.name, job->name).first->second
                                               : job->name;
  }
  const auto key = [&](const Job* job) {
    const Name component =
        names_component[static_cast<std::size_t>(job->id_rest)] ? job->id_rest : Name::unknown;
    const Name name =
        job->rule != Name::unknown ? Name::unknown : stands_for[static_cast<std::size_t>(job->name)];
    return std::tuple(job->user, name, job->cluster, job->rule, component);
  };
  std::ranges::stable_sort(jobs, {},
                           [&](const Job* job) { return std::tuple(key(job), *job->start, *job->number); });
  for (auto first = jobs.begin(); first != jobs.end();) {
    const auto last =
        std::find_if(first, jobs.end(), [&](const Job* job) { return key(job) != key(*first); });
    visit(series_of(selection, {first, last}));
    first = last;
  }
}

}  // namespace spent::jobs
