#include "jobs/selection.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/pattern.h"
#include "base/scan.h"

namespace spent::jobs {
namespace {

/// What a filter asks of one of a job's names.
struct NameRule {
  Name Job::*member;
  std::function<bool(std::string_view)> accepts;
};

std::vector<NameRule> name_rules(const Filter& filter) {
  std::vector<NameRule> rules;
  const auto one_of = [&](Name Job::*member, const std::vector<std::string>& values) {
    if (values.empty()) return;
    rules.push_back(
        {member, [&values](std::string_view text) { return std::ranges::count(values, text) > 0; }});
  };
  one_of(&Job::user, filter.users);
  one_of(&Job::group, filter.groups);
  one_of(&Job::account, filter.accounts);
  one_of(&Job::queue, filter.queues);
  one_of(&Job::qos, filter.qos);
  if (!filter.name.empty()) {
    rules.push_back(
        {&Job::name, [&filter, pattern = Pattern(filter.name, "the name filter")](std::string_view text) {
           return text == filter.name || pattern.matches_whole(text);
         }});
  }
  return rules;
}

/// Applies a rule once for each distinct name.
class NameTest {
 public:
  NameTest(const Ledger& ledger, NameRule rule)
      : ledger_(&ledger), rule_(std::move(rule)), verdicts_(ledger.name_count()) {}

  bool passes(const Job& job) {
    const Name name = job.*rule_.member;
    std::optional<bool>& verdict = verdicts_[static_cast<std::size_t>(name)];
    if (!verdict) verdict = rule_.accepts(ledger_->text(name));
    return *verdict;
  }

 private:
  const Ledger* ledger_;
  NameRule rule_;
  std::vector<std::optional<bool>> verdicts_;
};

bool id_matches(const Ledger& ledger, const Job& job, std::string_view wanted) {
  std::string_view rest = ledger.text(job.id_rest);
  if (job.number && take_integer(wanted) != *job.number) return false;
  if (job.number && (wanted.empty() || wanted.starts_with("[]"))) return true;
  return take_prefix(rest, wanted) && (rest.empty() || rest.front() == '.');
}

bool in_window(const Job& job, const std::optional<Instant>& since, const std::optional<Instant>& until) {
  if (!since && !until) return true;
  const auto span = job.span();
  return span && (!since || span->end > *since) && (!until || span->start < *until);
}

template <class Items, class Test>
bool none_given_or_any(const Items& items, Test test) {
  return items.empty() || std::any_of(items.begin(), items.end(), test);
}

}  // namespace

std::vector<Name Job::*> names_tested(const Filter& filter) {
  std::vector<Name Job::*> members;
  for (const NameRule& rule : name_rules(filter)) members.push_back(rule.member);
  return members;
}

Selection::Selection(const Ledger& ledger, const Filter& filter)
    : ledger_(&ledger), since_(filter.since), until_(filter.until) {
  std::vector<NameTest> tests;
  for (NameRule& rule : name_rules(filter)) tests.emplace_back(ledger, std::move(rule));
  const auto passes = [&](const Job& job) {
    return none_given_or_any(filter.outcomes, [&](Outcome outcome) { return outcome == job.outcome; }) &&
           none_given_or_any(filter.ids,
                             [&](const std::string& id) { return id_matches(ledger, job, id); }) &&
           std::all_of(tests.begin(), tests.end(), [&](NameTest& test) { return test.passes(job); });
  };
  jobs_.reserve(ledger.size());
  for (std::size_t index = 0; index < ledger.size(); ++index) {
    const Job& job = ledger[index];
    if (!passes(job)) continue;
    if (in_window(job, since_, until_)) {
      jobs_.push_back(&job);
    } else if (!job.start) {
      ++left_out_[Omission::undated];
    }
  }
  find_period();
  const Span window{since_.value_or(INT64_MIN), until_.value_or(INT64_MAX)};
  for (const LeftOut& row : ledger.left_out()) {
    if (!passes(row.job) || !row.may_be_in(window)) continue;
    left_out_.add(row, window);
    if (row.reason != Omission::end_missing) unbilled_.push_back(&row.job);
  }
}

void Selection::find_period() {
  constexpr Span kNone{INT64_MAX, INT64_MIN};
  const auto joined = [](Span a, Span b) { return Span{std::min(a.start, b.start), std::max(a.end, b.end)}; };
  const std::vector<Span> parts = sum_parts([&](Part part) {
    Span span = kNone;
    for (const Job* job : part) {
      if (job->start) span = joined(span, *job->span());
    }
    return span;
  });
  const Span all = std::accumulate(parts.begin(), parts.end(), kNone, joined);
  if (all.start < all.end) period_ = Span{since_.value_or(all.start), until_.value_or(all.end)};
}

Selection Selection::narrowed_to(const std::vector<const Job*>& jobs) const {
  Selection narrowed(ledger_);

  narrowed.since_ = since_;
  narrowed.until_ = until_;
  narrowed.jobs_ = jobs;
  narrowed.find_period();
  return narrowed;
}

Selection Selection::with_running() const {
  std::vector<const Job*> all = jobs_;
  std::ranges::copy_if(unbilled_, std::back_inserter(all), [&](const Job* job) {
    return job->outcome == Outcome::running && job->start && job->wall_seconds > 0 &&
           in_window(*job, since_, until_);
  });
  return narrowed_to(all);
}

std::vector<Name> Selection::largest(const std::vector<Name Job::*>& members, std::size_t count) const {
  std::vector<double> held(ledger_->name_count());
  const auto held_by = [&](Name name) -> double& { return held[static_cast<std::size_t>(name)]; };
  for (const Job* job : jobs_) {
    for (const auto member : members)
      held_by(job->*member) += job->core_seconds().value_or(0) * share_of(*job);
  }
  std::vector<Name> names;
  for (std::uint32_t index = 0; index < held.size(); ++index) {
    if (held[index] > 0) names.push_back(Name{index});
  }
  std::stable_sort(names.begin(), names.end(), [&](Name a, Name b) { return held_by(a) > held_by(b); });
  names.resize(std::min(names.size(), count));
  return names;
}

double Selection::share_within(const Job& job, Span span) {
  const Span whole = *job.span();
  const Instant inside = std::min(whole.end, span.end) - std::max(whole.start, span.start);
  return static_cast<double>(std::max<Instant>(inside, 0)) / static_cast<double>(whole.seconds());
}

}  // namespace spent::jobs
