#include "analysis/pricing.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "analysis/jobs.h"
#include "base/remedy.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/prices.h"

namespace spent::analysis {
namespace {

/// What a recording says of where and when it was made.
struct RecordedRun {
  std::string job_id;
  std::vector<std::string> ids;  ///< That one, or the elements of an array.
  std::optional<jobs::Instant> start;
  jobs::Instant start_spread = 0;  ///< How much later an element may have started.
  std::optional<double> cpu_seconds;

  explicit RecordedRun(const formats::Contents& profile) {
    if (const std::string* id = member(profile.recording, "job_id").text()) job_id = *id;
    if (const Value::Array* elements = member(profile.recording, "job_ids").array()) {
      for (const Value& id : *elements) ids.push_back(id.text() == nullptr ? "" : *id.text());
    }
    if (ids.empty()) ids = {job_id};
    const double* wall = member(profile.recording, "wall_seconds").number();
    if (ids.size() > 1 && wall != nullptr)
      start_spread = static_cast<jobs::Instant>(std::clamp(*wall, 0.0, 1e9));
    if (const double* seconds = member(profile.recording, "cpu_seconds").number()) cpu_seconds = *seconds;
    const std::string* stamp = member(profile.recording, "start").text();
    if (absl::Time time; stamp != nullptr && absl::ParseTime(absl::RFC3339_full, *stamp, &time, nullptr))
      start = absl::ToUnixSeconds(time);
  }

  /// How far its start lies outside the job's run. The clocks of a node and of the scheduler may differ.
  jobs::Instant seconds_outside(const jobs::Job& job) const {
    const std::optional<jobs::Span> span = job.span();
    if (!start || !span) return 0;
    return std::max({jobs::Instant{0}, span->start - *start - start_spread, *start + 1 - span->end});
  }
  bool may_be_in(const jobs::Job& job) const {
    constexpr jobs::Instant kClockSlack = 120;
    return seconds_outside(job) <= kClockSlack;
  }
};

/// Ids repeat, between clusters and in time, and a requeued job has several runs.
jobs::Selection recorded_run(const formats::Contents& profile, const RecordedRun& recorded,
                             const jobs::Selection& with_id) {
  const auto distance = [&](const jobs::Job* job) { return recorded.seconds_outside(*job); };
  const jobs::Job* nearest = *std::ranges::min_element(with_id.jobs(), {}, distance);
  if (!recorded.may_be_in(*nearest)) {
    const jobs::Calendar& calendar = with_id.ledger().calendar();
    throw Error(with_remedy(visible(fmt::format("{}: it was recorded at {}, but job {} in the logs ran from "
                                                "{} to {}, so that is another job or run",
                                                profile.name, calendar.timestamp(*recorded.start),
                                                recorded.job_id, calendar.timestamp(nearest->span()->start),
                                                calendar.timestamp(nearest->span()->end))),
                            Remedy::find_recorded_job));
  }
  std::vector<const jobs::Job*> runs = with_id.jobs();
  std::erase_if(runs, [&](const jobs::Job* job) {
    return recorded.ids.size() > 1 ? !recorded.may_be_in(*job) : distance(job) > distance(nearest);
  });
  return with_id.narrowed_to(runs);
}

/// For a recording that was killed before it could note its CPU time.
std::optional<double> profiled_seconds(const formats::Contents& recording) {
  if (recording.runs->profiles.empty()) return std::nullopt;
  const profile::Metric* time =
      time_like_metric(recording.runs->profiles[recording.runs->preferred.value_or(0)]);
  const auto seconds = time != nullptr ? seconds_in(time->unit) : std::nullopt;
  return seconds ? std::optional(*seconds * time->total()) : std::nullopt;
}

/// Nothing unless the selection is the very run in which the profile was recorded.
std::optional<double> recorded_cpu_seconds(const formats::Contents& profile,
                                           const jobs::Selection& selection) {
  const RecordedRun recorded(profile);
  if (recorded.job_id.empty()) return std::nullopt;
  const jobs::Selection with_id(selection.ledger(), {.ids = recorded.ids});
  const auto is_it = [&](const jobs::Job* job) {
    return recorded.may_be_in(*job) && std::ranges::count(with_id.jobs(), job) > 0;
  };
  if (!std::ranges::all_of(selection.jobs(), is_it)) return std::nullopt;
  return recorded.cpu_seconds ? recorded.cpu_seconds : profiled_seconds(profile);
}

/// A recording says why cores were idle only in jobs that held as many as it did.
double idle_hours_to_share(const formats::Contents& profile, const jobs::Selection& selection,
                           const views::pricing::Terms& terms) {
  const std::vector<profile::Profile>& runs = profile.runs->profiles;
  if (runs.empty() || !runs.back().held) return 0;
  const profile::Held& held = *runs.back().held;
  const auto holds_as_many = [&](const jobs::Job* job) {
    return job->cores && *job->cores == held.slices.front().cores;
  };
  if (!std::ranges::all_of(selection.jobs(), holds_as_many)) return 0;
  if (!terms.is_recorded) return terms.bill.idle;
  constexpr double kHour = 3600e6;
  return std::min(terms.bill.idle,
                  (held[profile::Activity::idle] + held[profile::Activity::starved]) / kHour);
}

/// What the jobs paid for each core-hour, with the memory that they were billed for and without their GPUs.
std::optional<double> core_rate_of(const jobs::Selection& selection) {
  jobs::Sum cost;
  jobs::Sum held;
  for (const jobs::Job* job : selection.jobs()) {
    jobs::Job run = *job;
    // A run of no length has a rate too.
    run.wall_seconds = std::max(job->wall_seconds, 1U);
    const std::optional<double> paid = selection.ledger().tariff().cost(run, {.cores = 1, .memory = 1});
    if (!paid || !job->cores) continue;
    cost.add(paid, selection.share_of(*job));
    held.add(run.core_seconds(), selection.share_of(*job));
  }
  return jobs::Sum(jobs::ratio(cost.exact(), jobs::hours(held.exact()))).rounded();
}

}  // namespace

std::vector<std::string> recorded_job_ids(const formats::Contents& profile) {
  const RecordedRun recorded(profile);
  return recorded.job_id.empty() ? std::vector<std::string>() : recorded.ids;
}

jobs::Selection jobs_of(const formats::Contents& profile, const formats::Contents& logs,
                        jobs::Filter filter) {
  const RecordedRun recorded(profile);
  const bool by_recording = filter.ids.empty() && filter.name.empty();
  if (by_recording) {
    if (recorded.job_id.empty())
      throw UsageError(
          with_remedy(visible(profile.name) + ": no job id was recorded with it", Remedy::name_jobs));
    filter.ids = recorded.ids;
  }
  jobs::Selection selection(*logs.jobs, filter);
  if (selection.jobs().empty()) throw Error(explain_no_match(logs, filter));
  return by_recording ? recorded_run(profile, recorded, selection) : selection;
}

views::pricing::Terms price(formats::Contents& profile, const jobs::Selection& selection) {
  const std::optional<double> rate = core_rate_of(selection);
  views::pricing::Terms terms =
      views::pricing::Terms::of(selection, rate, recorded_cpu_seconds(profile, selection));
  if (terms.bill.jobs_without_cores == terms.bill.jobs)
    throw Error("the logs do not say how many cores those jobs held; with sacct, ask for AllocCPUS");
  if (!terms.bill.knows_use()) return terms;
  try {
    terms.idle_shared = idle_hours_to_share(profile, selection, terms);
    add_prices(*profile.runs, {terms.bill.used, terms.idle_shared}, rate);
  } catch (const Error& error) {
    fail_on(profile.name, error.what());
  }
  return terms;
}

Prices price_inputs(std::vector<formats::Contents>& inputs, const jobs::Filter& filter, bool asked) {
  const auto logs = std::find_if(inputs.rbegin(), inputs.rend(),
                                 [](const formats::Contents& input) { return input.jobs != nullptr; });
  if (logs == inputs.rend()) {
    if (asked) refuse_without_logs();
    return {};
  }

  Prices prices{.jobs = filter};
  std::exception_ptr refusal;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    formats::Contents& input = inputs[index];
    if (!input.runs) continue;
    try {
      const jobs::Selection selection = jobs_of(input, *logs, filter);
      prices.bills[index] = {price(input, selection), static_cast<std::size_t>(inputs.rend() - logs - 1)};
      prices.links.emplace_back(index, input.name, selection);
      if (filter.ids.empty() && filter.name.empty())
        std::ranges::copy(RecordedRun(input).ids, std::back_inserter(prices.jobs.ids));
    } catch (const Error& error) {
      refusal = std::current_exception();
      if (asked || !filter.ids.empty() || !RecordedRun(input).job_id.empty())
        input.warnings.push_back({std::string(kNotPriced) + ": " + error.what()});
    }
  }
  if (asked && refusal && prices.bills.empty()) std::rethrow_exception(refusal);
  return prices;
}

void refuse_without_logs() {
  throw UsageError(with_remedy("pricing a profile takes accounting logs", Remedy::name_logs));
}

}  // namespace spent::analysis
