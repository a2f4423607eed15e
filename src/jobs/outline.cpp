#include "jobs/outline.h"

#include <algorithm>

namespace spent::jobs {

Outline::Outline(const Selection& selection, const Periods& periods)
    : held(periods.size()), unmeasured(periods.size()), used(periods.size()) {
  for (const Job* job : selection.jobs()) {
    if (!job->start || job->core_seconds().value_or(0) == 0) continue;
    periods.split(*job, [&](std::size_t period, double share) {
      held[period] += *job->core_seconds() * share;
      if (job->measured_cpu_seconds()) {
        used[period] += *job->cpu_seconds * share;
      } else {
        unmeasured[period] += *job->core_seconds() * share;
      }
    });
  }
}

std::vector<Outline::Layer> Outline::layers(const Selection& selection, const Periods& periods,
                                            Name Job::*member, std::size_t count) {
  std::vector<Layer> layers;
  for (const Name name : selection.largest({member}, count)) layers.push_back({name, Series(periods.size())});
  for (const Job* job : selection.jobs()) {
    const auto layer = std::find_if(layers.begin(), layers.end(),
                                    [&](const Layer& one) { return one.name == job->*member; });
    if (layer == layers.end() || !job->start || !job->cores) continue;
    periods.split(
        *job, [&](std::size_t period, double share) { layer->held[period] += *job->core_seconds() * share; });
  }
  return layers;
}

}  // namespace spent::jobs
