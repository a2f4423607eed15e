#include <algorithm>
#include <optional>
#include <utility>

#include "jobs/advice/reasons.h"
#include "jobs/advice/sizing.h"

namespace spent::jobs {
namespace {

double round_walltime(double seconds) { return round_up(seconds, seconds > 4 * 3600 ? 1800 : 300); }

/// At worst all of a run's work came in bursts on all its cores, and the rest of its time was waiting.
double longest_on_advised_cores(const Advice& advice, const Evidence& run) {
  const double seconds = run.job->wall_seconds;
  if (!advice.may_slow_down || !run.busy_cores) return seconds;
  return seconds + *run.job->cpu_seconds * (1 / *advice.cores.advised - 1 / *advice.cores.requested);
}

/// The limit that stopped it. A run that stopped well before its limit met another, such as a deadline.
std::optional<double> limit_hit(const Job& job) {
  if (job.outcome != Outcome::timeout) return std::nullopt;
  if (!job.wall_requested_seconds) return job.wall_seconds;
  return job.wall_efficiency() >= 0.9 ? job.wall_requested_seconds.number() : std::nullopt;
}

}  // namespace

void size_walltime(Draft& draft) {
  Advice& advice = draft.advice;
  ResourceAdvice& time = advice.walltime;
  advice.may_slow_down = advice.cores.changes() && !advice.cores.grows() && may_have_bursts(advice);
  double needed = with_margin(*time.peak);
  double raised = 0;
  for (const Evidence& run : draft.runs) {
    needed = std::max(needed, longest_on_advised_cores(advice, run));
    raised = std::max(raised, with_margin(limit_hit(*run.job).value_or(0)));
    if (time.requested && run.is_whole() && run.job->wall_seconds > *time.requested &&
        run.job->wall_requested_seconds.number() > time.requested) {
      time.reason = reason::kUnlikeRuns;
      return;
    }
  }
  if (raised > time.requested.value_or(0)) {
    time.advised = round_walltime(std::max(raised, needed));
  } else if (time.ran_out > 0) {
    time.advised = time.requested;
  } else if (std::cmp_less(std::ranges::count_if(draft.runs, &Evidence::is_whole), kFewestRuns)) {
    time.reason = reason::kCutShort;
  } else if (!time.requested) {
    time.advised = round_walltime(needed);
  } else {
    // The margin never takes it over the present limit, which may be the most that the queue allows.
    time.advised = std::min(*time.requested, round_walltime(needed));
  }
}

bool fits_walltime(const Draft& draft, const Evidence& run) {
  const ResourceAdvice& time = draft.advice.walltime;
  const auto limit = time.advised ? time.advised : time.requested;
  return run.job->outcome != Outcome::timeout && (!limit || run.job->wall_seconds <= *limit);
}

}  // namespace spent::jobs
