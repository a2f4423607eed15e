#include "jobs/series.h"

#include <algorithm>
#include <tuple>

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

void for_each_series(const Selection& selection, const std::function<void(const Series&)>& visit) {
  std::vector<const Job*> jobs = selection.jobs();
  std::stable_sort(jobs.begin(), jobs.end(), [](const Job* a, const Job* b) {
    return std::tuple(a->user, a->name, *a->start) < std::tuple(b->user, b->name, *b->start);
  });
  for (auto first = jobs.begin(); first != jobs.end();) {
    const auto last = std::find_if(first, jobs.end(), [&](const Job* job) {
      return job->user != (*first)->user || job->name != (*first)->name;
    });
    visit(series_of(selection, {first, last}));
    first = last;
  }
}

}  // namespace spent::jobs
