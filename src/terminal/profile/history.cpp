#include "terminal/profile/history.h"

#include <algorithm>

#include "profile/depth_first.h"

namespace spent::terminal {

History::History(formats::Contents contents, analysis::ProfileRequest request)
    : contents_(std::move(contents)) {
  for (profile::Profile& run : contents_.runs->profiles) {
    put_depth_first(run);
    join_ = join_ || std::ranges::any_of(run.metrics, &profile::Metric::has_negative_costs);
  }
  analysis::ChosenProfile chosen = choose_profile(contents_, request);
  states_.push_back({std::move(request), std::move(chosen.profile)});
  go_to(0);
}

std::shared_ptr<const profile::Profile> History::select(const analysis::ProfileRequest& request) const {
  return select_run(contents_.runs, request.run, request.filter, {request.threads, join_}).profile;
}

void History::push(analysis::ProfileRequest request) {
  // What could be redone gives up its memory first.
  for (std::size_t later = now_ + 1; later < states_.size(); ++later)
    states_[later] = {states_[later].request};
  const State& before = states_[now_];
  std::shared_ptr<const profile::Profile> shown =
      request.run == before.request.run && request.filter == before.request.filter ? before.profile
                                                                                   : select(request);
  if (shown->find_metric(request.metric) == nullptr) request.metric.clear();
  states_.resize(now_ + 1);
  states_.push_back({std::move(request), std::move(shown)});
  go_to(now_ + 1);
}

void History::go_to(std::size_t state) {
  // A filtered profile can be as large as the whole, so only the nearest are kept.
  constexpr std::size_t kKept = 2;
  State& wanted = states_[state];
  if (!wanted.profile) wanted.profile = select(wanted.request);
  if (!wanted.figures) {
    // Another metric of the same profile goes on with its sums.
    const State& before = states_[now_];
    const profile::Sums sums = before.figures && before.profile == wanted.profile
                                   ? before.figures->sums
                                   : profile::Sums(*wanted.profile, wanted.request.threads);
    wanted.figures = std::make_shared<Figures>(wanted.profile, sums, wanted.request.metric);
  }
  now_ = state;
  for (std::size_t other = 0; other < states_.size(); ++other) {
    if (other + kKept < now_ || other > now_ + kKept) states_[other] = {states_[other].request};
  }
}

}  // namespace spent::terminal
