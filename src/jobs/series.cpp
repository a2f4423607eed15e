#include "jobs/series.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace spent::jobs {
namespace {

Series series_of(const Selection& selection, std::span<const Job* const> runs) {
  Series series{runs};
  for (const Job* run : runs) {
    series.usage.add(*run, selection.share_of(*run));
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
  if (job.rule != Name::unknown) return std::string("rule ").append(ledger.text(job.rule));
  const std::string_view component = component_of(ledger, job);
  return component.empty() ? "" : std::string("component ").append(component);
}

void for_each_series(const Selection& selection, const std::function<void(const Series&)>& visit) {
  std::vector<const Job*> jobs = selection.jobs();
  std::vector<bool> names_component(selection.ledger().name_count());
  for (const Job* job : jobs)
    names_component[static_cast<std::size_t>(job->id_rest)] = !component_of(selection.ledger(), *job).empty();
  const auto key = [&](const Job* job) {
    const Name component =
        names_component[static_cast<std::size_t>(job->id_rest)] ? job->id_rest : Name::unknown;
    return std::tuple(job->user, job->name, job->cluster, job->rule, component);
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
