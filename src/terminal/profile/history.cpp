#include "terminal/profile/history.h"

namespace spent::terminal {

History::History(formats::Contents contents, analysis::ProfileRequest request)
    : contents_(std::move(contents)) {
  analysis::ChosenProfile chosen = choose_profile(contents_, request);
  states_.push_back({std::move(request), std::move(chosen.profile)});
  go_to(0);
}

void History::push(analysis::ProfileRequest request) {
  const State& before = states_[now_];
  std::shared_ptr<const profile::Profile> shown =
      request.run == before.request.run && request.filter == before.request.filter
          ? before.profile
          : select_run(contents_.runs, request.run, request.filter).profile;
  if (shown->find_metric(request.metric) == nullptr) request.metric.clear();
  states_.resize(now_ + 1);
  states_.push_back({std::move(request), std::move(shown)});
  go_to(now_ + 1);
}

void History::go_to(std::size_t state) {
  // A filtered profile can be as large as the whole, so only the nearest are kept.
  constexpr std::size_t kKept = 2;
  State& wanted = states_[state];
  if (!wanted.profile)
    wanted.profile = select_run(contents_.runs, wanted.request.run, wanted.request.filter).profile;
  if (!wanted.figures) wanted.figures = std::make_shared<Figures>(wanted.profile, wanted.request.metric);
  now_ = state;
  for (std::size_t other = 0; other < states_.size(); ++other) {
    if (other + kKept < now_ || other > now_ + kKept) states_[other] = {states_[other].request};
  }
}

}  // namespace spent::terminal
