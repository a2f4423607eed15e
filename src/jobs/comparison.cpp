#include "jobs/comparison.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "jobs/advice/advice.h"
#include "jobs/series.h"

namespace spent::jobs {
namespace {

auto request_in(const Job& job) {
  return std::tuple(*job.cores, job.gpus.value_or(0), *job.mem_requested_bytes, *job.wall_requested_seconds);
}

/// The labels, with a period's number in place of its date.
std::vector<std::string> pairing_of(const Group& group, const Selection& selection,
                                    const std::vector<GroupKey>& keys) {
  std::vector<std::string> labels = group.labels;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (!is_period(keys[at]) || !group.period) continue;
    const Span so_far{selection.period()->start, group.period->start + 1};
    labels[at] = std::to_string(selection.ledger().calendar().boundaries(so_far, period_of(keys[at])).size());
  }
  return labels;
}

Recurrence::Side side_of(const Ledger& ledger, std::span<const Job* const> runs) {
  Recurrence::Side side{runs.back()};
  for (const Job* run : runs) {
    if (request_in(*run) == request_in(*side.latest)) side.usage.add(Usage::of(*run, ledger.tariff()));
  }
  return side;
}

}  // namespace

Span period_before(const Calendar& calendar, Span period) {
  for (const Period unit : {Period::month, Period::day}) {
    if (calendar.start_of(period.start, unit) != period.start ||
        calendar.start_of(period.end, unit) != period.end)
      continue;
    return {
        calendar.start_of(period.start, unit, 1 - static_cast<int>(calendar.boundaries(period, unit).size())),
        period.start};
  }
  return {period.start - period.seconds(), period.start};
}

Coverage coverage_of(const Ledger& ledger, Span period) {
  Instant first_end = INT64_MAX;
  for (std::size_t index = 0; index < ledger.size(); ++index) {
    if (const auto span = ledger[index].span()) first_end = std::min(first_end, span->end);
  }
  using enum Coverage::Extent;
  return {first_end > period.end                            ? none
          : first_end > period.start + period.seconds() / 4 ? part
                                                            : whole,
          first_end};
}

ComparedSums compare_sums(const Selection& now, const Selection& before, const std::vector<GroupKey>& keys) {
  Sums earlier = sum_jobs(before, keys);
  Sums later = sum_jobs(now, keys);
  std::map<std::vector<std::string>, ComparedGroup> paired;
  for (Group& group : earlier.groups) {
    ComparedGroup& pair = paired[pairing_of(group, before, keys)];
    pair.now = {.labels = group.labels, .includes_children = group.includes_children};
    pair.before = std::move(group);
  }
  for (Group& group : later.groups) {
    ComparedGroup& pair = paired[pairing_of(group, now, keys)];
    pair.now = std::move(group);
  }
  std::vector<ComparedGroup> groups;
  groups.reserve(paired.size());
  for (auto& [labels, pair] : paired) groups.push_back(std::move(pair));
  return {std::move(groups), {std::move(later.whole), std::move(earlier.whole)}};
}

bool Recurrence::request_changed() const { return request_in(*now.latest) != request_in(*before.latest); }

std::optional<double> Recurrence::saved(Sum Usage::*measure) const {
  const std::optional<double> earlier = (before.usage.*measure).exact();
  const std::optional<double> later = (now.usage.*measure).exact();
  if (!request_changed() || !earlier || !later) return std::nullopt;
  return *earlier * static_cast<double>(now.usage.jobs) / static_cast<double>(before.usage.jobs) - *later;
}

std::vector<Recurrence> recurrences(const Selection& now, const Selection& before) {
  if (!now.period()) return {};
  // A run belongs to the period in which it started.
  const auto is_earlier = [&](const Job* job) { return *job->start < now.period()->start; };
  std::vector<const Job*> both = before.jobs();
  std::ranges::copy_if(now.jobs(), std::back_inserter(both), std::not_fn(is_earlier));
  std::vector<Recurrence> found;
  for_each_series(now.narrowed_to(both), [&](const Series& series) {
    const auto later = std::ranges::partition_point(series.runs, is_earlier);
    if (later == series.runs.begin() || later == series.runs.end() ||
        !why_not_one_job(now.ledger(), series).empty())
      return;
    found.push_back({side_of(now.ledger(), {later, series.runs.end()}),
                     side_of(now.ledger(), {series.runs.begin(), later})});
  });
  std::ranges::stable_sort(found, std::greater(), [](const Recurrence& one) {
    const std::optional<double> billed = one.saved(&Usage::billing_seconds);
    return std::tuple(one.request_changed(), billed ? billed : one.saved(&Usage::core_seconds),
                      one.now.usage.core_seconds.value());
  });
  return found;
}

}  // namespace spent::jobs
