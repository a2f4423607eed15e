#include "views/jobs/answer.h"

#include <algorithm>

#include "base/units.h"
#include "jobs/findings.h"
#include "jobs/running.h"
#include "views/answer.h"
#include "views/jobs/comparison.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/job_fields.h"
#include "views/jobs/left_out.h"
#include "views/jobs/screens.h"
#include "views/jobs/step_fields.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

Summary summary_of(const std::string& format, const jobs::Selection& selection) {
  const jobs::Group whole = whole_group(selection);
  const jobs::Usage& usage = whole.usage;
  return {.kind = "jobs",
          .format = format,
          .info = period_members(selection),
          .metrics = {metric_value("jobs", unit::kCount, usage.jobs),
                      metric_value("wall_seconds", unit::kSeconds, usage.wall_seconds),
                      metric_value("cpu_seconds", unit::kSeconds, usage.cpu_seconds.value()),
                      metric_value("core_seconds", unit::kSeconds, usage.core_seconds.value()),
                      metric_value("gpu_seconds", unit::kSeconds, usage.gpu_seconds.value())},
          .findings = jobs::findings(selection),
          .more = total_members(selection, whole)};
}

/// A row is called by its month, which the period may cover only in part.
void note_partial_months(const Screen& screen, const jobs::Selection& selection) {
  if (!selection.period()) return;
  const jobs::Calendar& calendar = selection.ledger().calendar();
  const jobs::Span period = *selection.period();
  if (calendar.format(period.start, "%d") == "01" && calendar.is_last_day_of_month(period.end - 1)) return;
  print_note(
      screen.out, screen.terminal,
      fmt::format("Not every month is whole: the rows cover {} to {}.",
                  calendar.format(period.start, "%Y-%m-%d"), calendar.format(period.end - 1, "%Y-%m-%d")));
}

}  // namespace

void Answer::write(View view) const {
  switch (view) {
    case View::summary:
      return write_groups({});
    case View::own_summary:
      return write_groups({}, true);
    case View::comparison:
      return write_comparison();
    case View::groups:
      return write_groups(keys);
    case View::list:
      return write_list(false);
    case View::cards:
      return write_cards();
    case View::advice:
      return write_advice();
  }
}

void Answer::write_as_summary() const {
  if (format != TableFormat::json) return write(View::summary);
  write_summary(screen.out, summary_of(screen.format, selection), warnings);
}

void Answer::write_groups(std::vector<jobs::GroupKey> by, bool is_own) const {
  const bool is_summary = by.empty();
  if (is_summary && sort.empty() && format == TableFormat::table) {
    return (is_own ? print_own_summary : print_summary)(screen, selection, rows.value_or(kSummaryRows));
  }
  if (is_summary) by = {jobs::GroupKey::user};
  auto [groups, whole] = sum_jobs(selection, by);
  auto fields = group_fields(by, whole.usage, selection.ledger().site());
  sort_groups(groups, by);
  if (!sort.empty()) sort_rows(groups, fields, sort);
  Value::Object members;
  if (format == TableFormat::json || format == TableFormat::ndjson) {
    fields = nested_group_fields(by, whole.usage, selection.ledger().site());
    members = total_members(selection, whole);
    if (is_summary)
      members.emplace_back("findings",
                           to_value(is_own ? own_findings(selection) : jobs::findings(selection)));
    if (is_own) std::ranges::move(own_members(selection), std::back_inserter(members));
  }
  write_rows_of(whole, members, "groups", table_of(fields, groups, rows.value_or(0)), groups.size());
  if (format == TableFormat::table && std::ranges::any_of(groups, &jobs::Group::includes_children))
    print_note(screen.out, screen.terminal,
               "An account's row includes the accounts below it, which have rows of their own.");
  const auto splits = [](jobs::GroupKey key) { return is_period(key) || key == jobs::GroupKey::node; };
  if (format == TableFormat::table && !groups.empty() && std::any_of(by.begin(), by.end(), splits)) {
    print_note(screen.out, screen.terminal,
               "A job that spans rows is counted in each, and its hours are split among them.");
    if (std::ranges::count(by, jobs::GroupKey::month) > 0) note_partial_months(screen, selection);
  }
}

void Answer::write_list(bool as_cards) const {
  std::vector<const jobs::Job*> listed =
      as_cards || lists_unfinished ? with_unbilled(selection) : selection.jobs();
  auto fields = job_fields(selection);
  if (!sort.empty()) sort_rows(listed, fields, sort);
  if (format == TableFormat::table || format == TableFormat::markdown) word_for_people(fields);
  if (format == TableFormat::json || format == TableFormat::ndjson) {
    fields.push_back({column("other", ""), [this](const jobs::Job* job) {
                        return job->other == jobs::Name::unknown ? Value()
                                                                 : other_keys(selection.ledger(), *job);
                      }});
  }
  if (as_cards && (format == TableFormat::json || format == TableFormat::ndjson)) {
    fields.push_back({column("steps", ""), [&ledger = selection.ledger()](const jobs::Job* job) {
                        return rows_value(table_of(step_fields(ledger, *job), ledger.steps_of(*job)));
                      }});
  }
  const jobs::Group whole = whole_group(selection);
  const Table table = table_of(fields, listed, rows.value_or(0));
  if (!as_cards || format != TableFormat::json)
    return write_rows_of(whole, total_members(selection, whole), "rows", table, listed.size());
  JsonWriter json(screen.out);
  begin_answer(json);
  json.members(total_members(selection, whole))
      .member("findings", to_value(jobs::findings_of_running(selection)));
  if (is_one_array(selection)) write_rows(json.key("spread"), spread_table(selection));
  write_rows(json.key("rows"), table);
  end_answer(json, warnings);
}

void Answer::write_cards() const {
  format == TableFormat::table ? print_jobs(screen, selection) : write_list(true);
}

void Answer::write_comparison() const {
  const Comparison comparison{
      selection, *before, period, period_before, keys.empty() ? std::vector{jobs::GroupKey::user} : keys,
      sort,      rows};
  if (format == TableFormat::table) return print_comparison(screen, comparison);
  write_comparison_for_programs(screen.out, comparison, format, warnings);
}

void Answer::write_advice() const {
  std::vector<jobs::Advice> advice = jobs::advise(selection);
  const auto fields = advice_fields(selection.ledger(), diff_of);
  if (!sort.empty()) sort_rows(advice, fields, sort);
  if (format == TableFormat::table) {
    print_advice(screen, selection.ledger(), advice, rows.value_or(kSummaryRows), diff_of);
    return print_left_out(screen, selection);
  }
  write_rows_of({},
                {{"margin", jobs::kAdviceMargin},
                 {"fewest_runs", jobs::kFewestRuns},
                 {"rejected", selection.ledger().rejected},
                 {"left_out", left_out_value(selection.left_out())}},
                "advice", table_of(fields, advice, rows.value_or(0)), advice.size());
}

/// JSON has `members` and then the table under `key`; the terminal has the totals of `whole` above it.
void Answer::write_rows_of(const jobs::Group& whole, const Value::Object& members, std::string_view key,
                           const Table& table, std::size_t all_rows) const {
  if (format == TableFormat::json) {
    JsonWriter json(screen.out);
    begin_answer(json);
    write_rows(json.members(members).key(key), table);
    return end_answer(json, warnings);
  }
  if (format != TableFormat::table) return write_table(screen.out, table, format);
  print_overview(screen, selection, whole);
  if (table.size == 0) return;
  screen.out.put('\n');
  write_table(screen.out, table, format, screen.terminal);
  if (table.size < all_rows) {
    print_note(screen.out, screen.terminal,
               fmt::format("{} of {} rows.", table.size, format_count(all_rows)));
  }
}

}  // namespace spent::views::accounting
