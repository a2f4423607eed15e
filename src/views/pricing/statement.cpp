#include "views/pricing/statement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/scan.h"
#include "base/units.h"
#include "profile/prices.h"
#include "views/jobs/left_out.h"
#include "views/profile/top_table.h"

namespace spent::views::pricing {
namespace {

std::string hours_text(double hours) { return format_quantity(hours, unit::kHours); }

/// "on 3 March 2026", "from 3 to 9 March 2026" or "from 3 March 2026 to 2 April 2026"; "in March 2026" only
/// if it has that month's first day and its last.
std::string period_text(const jobs::Calendar& calendar, jobs::Span period) {
  const auto both = [&](std::string_view pattern) {
    return std::pair(std::string(trim(calendar.format(period.start, pattern))),
                     std::string(trim(calendar.format(period.end - 1, pattern))));
  };
  const auto [first_day, last_day] = both("%e %B %Y");
  const auto [first_month, last_month] = both("%B %Y");
  if (first_day == last_day) return "on " + first_day;
  if (first_month != last_month) return fmt::format("from {} to {}", first_day, last_day);
  const std::string first_number = both("%e").first;
  if (first_number == "1" && calendar.is_last_day_of_month(period.end - 1)) return "in " + first_month;
  return fmt::format("from {} to {}", first_number, last_day);
}

/// The part of the selection's period of which the logs tell anything.
jobs::Span covered_period(const jobs::Selection& selection) {
  const jobs::Span asked = *selection.period();
  const jobs::Span logged = *jobs::Selection(selection.ledger()).period();
  return {std::max(asked.start, logged.start), std::min(asked.end, logged.end)};
}

}  // namespace

Terms Terms::of(const jobs::Selection& selection, std::optional<double> rate,
                std::optional<double> recorded_cpu_seconds) {
  Terms terms{.bill = recorded_cpu_seconds ? bill_for_recording(selection, *recorded_cpu_seconds)
                                           : bill_for(selection),
              .rate = rate,
              .left_out = selection.left_out(),
              .is_recorded = recorded_cpu_seconds.has_value()};
  const jobs::Ledger& ledger = selection.ledger();
  if (const std::optional<jobs::Span>& period = selection.period()) {
    terms.scope = period_text(ledger.calendar(), covered_period(selection)) + ", ";
    terms.since = ledger.calendar().timestamp(period->start);
    terms.until = ledger.calendar().timestamp(period->end);
  }
  terms.scope += terms.bill.jobs == 1 ? "in job " + ledger.id_of(*selection.jobs().front())
                                      : "over " + count_of(static_cast<double>(terms.bill.jobs), "job");
  return terms;
}

std::optional<double> Terms::cost(double core_hours) const {
  return rate ? std::optional(*rate * core_hours) : std::nullopt;
}

Statement::Statement(const profile::Profile& profile, const Terms& terms, profile::Grouping grouping)
    : profile_(profile),
      terms_(terms),
      metric_(terms.bill.knows_use() ? profile.metric(profile::kCoreHoursMetric) : profile.metric()),
      grouping_(grouping),
      sums_(profile),
      rows_(terms.bill.knows_use() ? top_rows(sums_, metric_, grouping, profile::Order::self)
                                   : std::vector<profile::Row>()) {}

double Statement::idle_shared() const {
  return profile_.find_metric(profile::kIdleCoreHoursMetric) == nullptr ? 0 : terms_.idle_shared;
}

Finding Statement::place_of(const profile::Row& row) const {
  return {"price", label(profile_, row), std::string(profile_.symbols[row.file]), row.line,
          std::string(row.name)};
}

std::string Statement::headline() const {
  const bool placed = !rows_.empty() && rows_.front().self > 0;
  std::string subject = placed ? label(profile_, rows_.front()) : "The program";
  // A bare name, such as R's c, would not read as one.
  if (placed && grouping_ != profile::Grouping::line)
    subject = fmt::format("The {} {}", grouping_name(grouping_), subject);
  const double hours = placed ? rows_.front().self : terms_.bill.total();
  const std::optional<double> cost = terms_.cost(hours);
  return fmt::format("{} cost {} core-hours{} {}.", subject, hours_text(hours),
                     cost ? fmt::format(" ({} at your rate)", format_quantity(*cost, unit::kMoney)) : "",
                     terms_.scope);
}

std::vector<Item> Statement::rest(double listed) const {
  const jobs::Bill& bill = terms_.bill;
  const Item unmeasured{"unmeasured", "jobs with no CPU time logged", bill.unmeasured};
  if (!bill.knows_use()) return {unmeasured};
  const std::string_view noun = grouping_name(grouping_);
  const bool exact = !metric_.is_estimate(profile::Basis::sum_of_nodes);
  double grouped = 0;
  for (const profile::Row& row : rows_) grouped += row.self;

  std::vector<Item> items{
      {"unlisted", fmt::format("{} {}s", listed == 0 ? "all" : "other", noun), grouped - listed},
      {"unplaced", fmt::format("in no {}{}", noun, exact ? "" : ", or rounding"), metric_.total() - grouped},
      {"filtered", "filtered out", bill.used + idle_shared() - metric_.total()},
      {"unrecorded", "the rest of the job, not recorded", bill.unrecorded},
      terms_.is_recorded ? Item{"unmeasured", "the rest of the job, not measured", bill.unmeasured}
                         : unmeasured};
  constexpr double kFloatingError = 1e-9;
  std::erase_if(items, [&](const Item& item) {
    return std::abs(item.core_hours) <= kFloatingError * std::max(bill.total(), 100.0);
  });
  // Nothing says how much of a job was idle, if its recording is all that was measured.
  if (!terms_.is_recorded || bill.unmeasured == 0)
    items.push_back({"idle", idle_shared() > 0 ? "idle outside the recording" : "cores held but idle",
                     bill.idle - idle_shared()});
  if (idle_shared() > 0 && items.back().key == "idle" &&
      items.back().core_hours <= kFloatingError * bill.total())
    items.pop_back();
  return items;
}

std::vector<std::string> Statement::notes() const {
  const jobs::Bill& bill = terms_.bill;
  std::vector<std::string> notes;
  if (bill.knows_use()) {
    const profile::Metric& time = *time_like_metric(profile_);
    const std::string shared =
        fmt::format("{} of the {} core-hours held, is shared out, in proportion to the profile's {}.",
                    hours_text(bill.used), hours_text(bill.total()), time.name);
    const std::string_view the = idle_shared() > 0 ? "The" : "Only the";
    notes.push_back(
        terms_.is_recorded
            ? fmt::format("The profile was recorded in that job. {} CPU time of the recorded command, {}",
                          the, shared)
            : fmt::format("This assumes that the profile is typical of {}. {} CPU time used, {}",
                          bill.jobs == 1 ? "that job" : "those jobs", the, shared));
    if (idle_shared() > 0) {
      notes.push_back(fmt::format("{} idle core-hours go to the code that the idle cores were waiting for.",
                                  hours_text(idle_shared())));
    }
    if (time.role == profile::Role::wall_time) {
      notes.emplace_back(
          "The profile is of wall time and cannot tell all waiting from work, so a call that blocks is "
          "priced too "
          "high; spent record measures CPU time.");
    }
  }
  if (bill.unmeasured > 0) {
    notes.push_back(
        fmt::format("The logs give no CPU time, or only a part of it, for {} core-hours, so those are not "
                    "shared out; with sacct, ask for TotalCPU.",
                    hours_text(bill.unmeasured)));
  }
  if (bill.jobs_without_cores > 0) {
    notes.push_back(fmt::format("The bill leaves out {} for which the logs give no number of cores.",
                                count_of(static_cast<double>(bill.jobs_without_cores), "job")));
  }
  if (bill.overrun > 0) {
    notes.push_back(fmt::format("The bill leaves out {} CPU hours that were used beyond the cores held.",
                                hours_text(bill.overrun)));
  }
  if (bill.gpu_hours > 0)
    notes.push_back(fmt::format("The bill leaves out {} GPU-hours.", hours_text(bill.gpu_hours)));
  if (const std::string words = accounting::left_out_words(terms_.left_out); !words.empty())
    notes.push_back("The bill leaves out " + words + ".");
  return notes;
}

Value::Object Statement::to_value(double listed) const {
  Value::Array items;
  for (const Item& item : rest(listed)) {
    items.emplace_back(Value::Object{{"item", item.key},
                                     {"label", item.label},
                                     {"core_hours", item.core_hours},
                                     {"cost", terms_.cost(item.core_hours)}});
  }
  const std::vector<std::string> all_notes = notes();
  return {{"jobs", terms_.bill.jobs},
          {"since", terms_.since},
          {"until", terms_.until},
          {"core_hours", terms_.bill.total()},
          {"used_core_hours", terms_.bill.knows_use() ? Value(terms_.bill.used) : Value()},
          {"shared_idle_core_hours", idle_shared()},
          {"left_out", accounting::left_out_value(terms_.left_out)},
          {"rate", terms_.rate},
          {"cost", terms_.cost(terms_.bill.total())},
          {"rest", items},
          {"headline", headline()},
          {"notes", Value::Array(all_notes.begin(), all_notes.end())}};
}

}  // namespace spent::views::pricing
