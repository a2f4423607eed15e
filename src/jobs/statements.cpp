#include "jobs/statements.h"

#include <algorithm>
#include <map>

#include "jobs/comparison.h"
#include "jobs/findings.h"

namespace spent::jobs {
namespace {

/// A note needs this share of the user's hours to be wasted, however many they are.
constexpr double kLeastWastedShare = 0.25;
constexpr std::size_t kJobsInNote = 5;
constexpr std::size_t kAdviceInNote = 3;

using JobsByName = std::map<std::string, std::vector<const Job*>, std::less<>>;

JobsByName divide(const Selection& selection, Name Job::*member) {
  std::map<Name, std::vector<const Job*>> by_number;
  for (const Job* job : selection.jobs()) by_number[job->*member].push_back(job);
  JobsByName divided;
  for (auto& [name, jobs] : by_number) divided.emplace(selection.ledger().text(name), std::move(jobs));
  return divided;
}

double size_of(const Usage& usage) {
  return usage.cost.exact().value_or(
      usage.billing_seconds.value().value_or(usage.core_seconds.value().value_or(0)));
}

void sort_by_size(std::vector<NamedUsage>& rows) {
  std::ranges::stable_sort(rows, std::greater(), [](const NamedUsage& row) { return size_of(row.usage); });
}

std::optional<double> measured_by(Budget::Measure measure, const Usage& usage) {
  using enum Budget::Measure;
  if (usage.jobs == 0) return 0;
  if (measure == cost) return usage.cost.exact();
  return hours((measure == billing_hours ? usage.billing_seconds
                : measure == core_hours  ? usage.core_seconds
                                         : usage.gpu_seconds)
                   .value());
}

class Accountant {
 public:
  Accountant(const Ledger& ledger, Span month, std::optional<Instant> known_from)
      : ledger_(ledger), site_(ledger.site()), month_(month), known_from_(known_from), all_(during(month)) {
    const auto has = [&](Name Job::*name) {
      return std::ranges::any_of(all_.jobs(), [&](const Job* job) { return job->*name != Name::unknown; });
    };
    if (!has(&Job::account) && has(&Job::group)) payer_ = &Job::group;
  }

  MonthsStatements write() {
    MonthsStatements written{month_, total_usage(all_), payer_ == &Job::group};
    for (const auto& [account, jobs] : divide(all_, payer_))
      add_own_jobs(statements_[account], all_.narrowed_to(jobs));
    for (const auto& [account, usage] : with_children(month_)) statements_[account].with_children = usage;
    const Span before = period_before(ledger_.calendar(), month_);
    const Coverage of_before = coverage(before);
    if (of_before.extent == Coverage::Extent::part) written.logs_start = of_before.from;
    for (auto& [account, statement] : statements_) {
      statement.account = account;
      if (of_before.extent != Coverage::Extent::none) statement.month_before = with_children(before)[account];
      add_limits(statement);
      if (const std::vector<std::string_view> line = site_.lineage(account); line.size() > 1)
        statements_.at(std::string(line[1])).children.push_back({account, statement.with_children});
    }
    for (auto& [account, statement] : statements_) {
      sort_by_size(statement.children);
      written.statements.push_back(std::move(statement));
    }
    const Selection finished(ledger_, {.since = month_.start, .until = month_.end});
    add_notes(finished, written.notes);
    return written;
  }

 private:
  Selection during(Span span) const {
    return Selection(ledger_, {.since = span.start, .until = span.end}).with_running();
  }
  Coverage coverage(Span span) const {
    return known_from_ && *known_from_ <= span.start ? Coverage() : coverage_of(ledger_, span);
  }

  std::map<std::string, Usage>& with_children(Span span) {
    const auto [sums, is_new] = sums_.try_emplace({span.start, span.end});
    if (!is_new) return sums->second;
    const Selection selection = during(span);
    for (const auto& [account, jobs] : divide(selection, payer_)) {
      const Usage usage = total_usage(selection.narrowed_to(jobs));
      for (const std::string_view above : site_.lineage(account)) sums->second[std::string(above)].add(usage);
    }
    return sums->second;
  }

  static void add_own_jobs(Statement& statement, const Selection& own) {
    statement.own = total_usage(own);
    statement.running = usage_by_outcome(own)[static_cast<std::size_t>(Outcome::running)];
    for (const auto& [user, jobs] : divide(own, &Job::user))
      statement.users.push_back({user, total_usage(own.narrowed_to(jobs))});
    sort_by_size(statement.users);
    std::vector<const Job*> finished = own.jobs();
    std::erase_if(finished, [](const Job* job) { return job->outcome == Outcome::running; });
    statement.findings = findings(own.narrowed_to(finished));
  }

  void add_limits(Statement& statement) {
    std::ranges::copy_if(site_.allocations, std::back_inserter(statement.allocations),
                         [&](const Allocation& allocation) {
                           return allocation.account == statement.account && allocation.user.empty();
                         });
    const auto found = site_.budgets.find(statement.account);
    if (found == site_.budgets.end()) return;
    const Budget& budget = found->second;
    const Instant since = budget.since ? *ledger_.calendar().instant(*budget.since) : month_.start;
    if (since >= month_.end) return;
    const Span first_month{since, ledger_.calendar().start_of(since, Period::month, 1)};
    statement.budget = {budget,
                        measured_by(budget.measure, with_children({since, month_.end})[statement.account]),
                        since < month_.start && coverage(first_month).extent != Coverage::Extent::whole};
  }

  bool is_worth_a_note(const Usage& usage) const {
    const auto exceeds = [](Sum wasted, Sum held, double least_hours) {
      return wasted.value() > 0.0 && hours(wasted.value()) >= least_hours &&
             ratio(wasted.value(), held.value()) >= kLeastWastedShare;
    };
    return exceeds(usage.wasted_core_seconds, usage.core_seconds, site_.least_wasted_hours) ||
           exceeds(usage.wasted_billing_seconds, usage.billing_seconds, site_.least_wasted_hours) ||
           exceeds(usage.idle_gpu_seconds, usage.gpu_seconds, site_.least_idle_gpu_hours);
  }

  void add_notes(const Selection& finished, std::vector<UserNote>& notes) const {
    std::map<Name, std::vector<Advice>> advice;
    for (Advice& one : advise(finished)) {
      std::vector<Advice>& own = advice[one.latest->user];
      if (own.size() < kAdviceInNote && (!one.directives.empty() || one.gpus.changes()))
        own.push_back(std::move(one));
    }
    for (auto& [user, jobs] : divide(finished, &Job::user)) {
      const Selection own = finished.narrowed_to(jobs);
      UserNote note{user, total_usage(own)};
      if (user.empty() || !is_worth_a_note(note.usage)) continue;
      note.findings = findings(own);
      note.advice = std::move(advice[jobs.front()->user]);
      const auto waste = [&](const Job* job) {
        return ledger_.tariff().wasted_billing_seconds(*job).value_or(
                   job->wasted_core_seconds().value_or(0) +
                   kCoresForGpu * job->wasted_gpu_seconds().value_or(0)) *
               own.share_of(*job);
      };
      std::erase_if(jobs, [&](const Job* job) { return waste(job) <= 0; });
      std::ranges::stable_sort(jobs, std::greater(), waste);
      jobs.resize(std::min(jobs.size(), kJobsInNote));
      note.jobs = jobs;
      notes.push_back(std::move(note));
    }
  }

  const Ledger& ledger_;
  const Site& site_;
  Span month_;
  std::optional<Instant> known_from_;
  Selection all_;
  Name Job::*payer_ = &Job::account;
  std::map<std::string, Statement> statements_;
  std::map<std::pair<Instant, Instant>, std::map<std::string, Usage>> sums_;
};

}  // namespace

MonthsStatements statements_for(const Ledger& ledger, Span month, std::optional<Instant> known_from) {
  return Accountant(ledger, month, known_from).write();
}

}  // namespace spent::jobs
