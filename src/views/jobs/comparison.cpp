#include "views/jobs/comparison.h"

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "jobs/comparison.h"
#include "jobs/findings.h"
#include "jobs/pipelines.h"
#include "views/answer.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

using jobs::ComparedGroup;
using jobs::Recurrence;

/// A group with no job in a period held nothing then.
std::optional<double> total_of(const jobs::Group& group, jobs::Sum jobs::Usage::*measure) {
  return group.usage.jobs == 0 ? 0 : (group.usage.*measure).value();
}

struct ComparedMeasure {
  std::string_view key, heading, unit;
  int drop_order;
  std::optional<double> (*of)(const jobs::Group&);
};

std::vector<ComparedMeasure> compared_measures(const jobs::Usage& both, const jobs::Site& site) {
  using jobs::Group;
  using jobs::Usage;
  std::vector<ComparedMeasure> measures = {
      {"jobs", "jobs", unit::kCount, 5,
       [](const Group& group) { return std::optional<double>(group.usage.jobs); }},
      {"core_hours", "core-hours", unit::kHours, 0,
       [](const Group& group) { return jobs::hours(total_of(group, &Usage::core_seconds)); }},
      {"wasted_core_hours", "wasted", unit::kHours, 1,
       [](const Group& group) { return jobs::hours(total_of(group, &Usage::wasted_core_seconds)); }},
      {"cpu_efficiency", "CPU", unit::kFraction, 3,
       [](const Group& group) { return group.usage.cpu.value(); }}};
  if (both.gpu_seconds.value() > 0.0)
    measures.push_back({"gpu_hours", "GPU-hours", unit::kHours, 6, [](const Group& group) {
                          return jobs::hours(total_of(group, &Usage::gpu_seconds));
                        }});
  if (both.is_weighted())
    measures.push_back({"billing_hours", "billing", unit::kHours, 4, [](const Group& group) {
                          return jobs::hours(total_of(group, &Usage::billing_seconds));
                        }});
  if (site.has_rates())
    measures.push_back(
        {"cost", "cost", unit::kMoney, 2, [](const Group& group) { return total_of(group, &Usage::cost); }});
  return measures;
}

/// What all formats share.
struct Compared : jobs::ComparedSums {
  explicit Compared(const Comparison& comparison)
      : ComparedSums(compare_sums(comparison.now, comparison.before, comparison.keys)),
        site(comparison.now.ledger().site()) {
    both.add(whole.now.usage);
    both.add(whole.before.usage);
    for (std::size_t index = 0; index < comparison.keys.size(); ++index) {
      const std::string_view name = name_of(comparison.keys[index]);
      fields.push_back({column(name, name), [index](const ComparedGroup& pair) {
                          return Value::unless_empty(pair.now.labels[index]);
                        }});
    }
    for (const ComparedMeasure& measure : compared_measures(both, site)) {
      fields.push_back({column(measure.key, measure.heading, measure.unit, measure.drop_order),
                        [of = measure.of](const ComparedGroup& pair) { return of(pair.now); }});
      fields.push_back(
          {column(fmt::format("{}_before", measure.key), "before", measure.unit, measure.drop_order),
           [of = measure.of](const ComparedGroup& pair) { return of(pair.before); }});
      if (measure.drop_order == 0)
        fields.push_back(
            {column("", "change", unit::kFraction), [of = measure.of](const ComparedGroup& pair) {
               return Value::unless_empty(change_words(of(pair.before), of(pair.now)));
             }});
    }
    if (std::ranges::any_of(comparison.keys, jobs::is_period)) {
      std::ranges::stable_sort(groups, {}, [](const ComparedGroup& pair) {
        return std::pair(pair.now.usage.jobs == 0, pair.now.labels);
      });
    } else {
      sort_rows(groups, fields, "core_hours");
    }
    if (!comparison.sort.empty()) sort_rows(groups, fields, comparison.sort);
  }

  const jobs::Site& site;
  jobs::Usage both;
  Fields<ComparedGroup> fields;
};

Value::Object request_value(const Recurrence::Side& side) {
  const jobs::Job& job = *side.latest;
  return {{"runs", side.usage.jobs},
          {"cores", job.cores.number()},
          {"gpus", job.gpus.number()},
          {"mem_requested_bytes", job.mem_requested_bytes.number()},
          {"wall_requested_seconds", job.wall_requested_seconds.number()},
          {"core_seconds", side.usage.core_seconds.value()},
          {"wall_seconds", side.usage.wall_seconds}};
}

Value recurrence_value(const jobs::Ledger& ledger, const Recurrence& one) {
  using jobs::Usage;
  return Value::Object{{"user", Value::unless_empty(ledger.text(one.now.latest->user))},
                       {"name", Value::unless_empty(task_of(ledger, *one.now.latest).name)},
                       {"request_changed", one.request_changed()},
                       {"now", request_value(one.now)},
                       {"before", request_value(one.before)},
                       {"saved_core_seconds", one.saved(&Usage::core_seconds)},
                       {"saved_gpu_seconds", one.saved(&Usage::gpu_seconds)},
                       {"saved_billing_hours", jobs::hours(one.saved(&Usage::billing_seconds))},
                       {"saved_cost", one.saved(&Usage::cost)}};
}

void print_recurrence(const Screen& screen, const jobs::Ledger& ledger, const Recurrence& one) {
  using jobs::Job;
  using jobs::Usage;
  std::vector<std::string> changes;
  const auto add_change = [&](std::string_view label, auto Job::*member, std::string_view unit) {
    const auto [before, now] =
        std::pair((one.before.latest->*member).number(), (one.now.latest->*member).number());
    if (before != now)
      changes.push_back(fmt::format("{} {} → {}", label, amount(before, unit), amount(now, unit)));
  };
  add_change("cores", &Job::cores, unit::kCount);
  add_change("GPUs", &Job::gpus, unit::kCount);
  add_change("memory", &Job::mem_requested_bytes, unit::kBytes);
  add_change("time", &Job::wall_requested_seconds, unit::kSeconds);
  screen.out.print("\n  {}\n",
                   screen.terminal.paint(Style::accent, visible(series_title(ledger, *one.now.latest))));
  print_fact(screen, "Request", joined(changes, ", "));
  const auto mean = [](const Recurrence::Side& side) {
    return amount(side.usage.wall_seconds / static_cast<double>(side.usage.jobs), unit::kSeconds);
  };
  print_fact(screen, "Runs",
             fmt::format("{} of {} on average, after {} of {}", format_count(one.now.usage.jobs),
                         mean(one.now), format_count(one.before.usage.jobs), mean(one.before)));
  std::vector<std::string> saved = {core_hours(one.saved(&Usage::core_seconds))};
  if (one.saved(&Usage::gpu_seconds).value_or(0) != 0)
    saved.push_back(gpu_hours(one.saved(&Usage::gpu_seconds)));
  if (one.now.usage.is_weighted() || one.before.usage.is_weighted())
    saved.push_back(billing_hours(one.saved(&Usage::billing_seconds)));
  if (one.saved(&Usage::cost)) saved.push_back(money(one.saved(&Usage::cost), ledger.site()));
  print_fact(screen, "Saved", joined(saved));
}

void print_recurrences(const Screen& screen, const Comparison& comparison) {
  const jobs::Ledger& ledger = comparison.now.ledger();
  const std::vector<Recurrence> all = recurrences(comparison.now, comparison.before);
  const auto changed = static_cast<std::size_t>(std::ranges::count_if(all, &Recurrence::request_changed));
  if (all.empty()) return;
  print_section(screen.out, screen.terminal,
                fmt::format("{} of {} changed their request", format_count(changed),
                            count_of(static_cast<double>(all.size()), "recurring job")));
  const std::size_t shown =
      comparison.rows == 0U ? changed : std::min(changed, comparison.rows.value_or(kSummaryRows));
  for (const Recurrence& one : std::span(all).first(shown)) print_recurrence(screen, ledger, one);
  if (shown > 0) screen.out.put('\n');
  if (shown > 0)
    print_note(screen.out, screen.terminal,
               "Saved: what these runs would have held at the earlier mean for a run, less what they did. It "
               "takes their work to be alike.");
  std::vector<std::string> same;
  for (const Recurrence& one : std::span(all).subspan(changed, std::min(all.size() - changed, kSummaryRows)))
    same.push_back(series_title(ledger, *one.now.latest));
  if (changed + same.size() < all.size())
    same.push_back(format_count(all.size() - changed - same.size()) + " more");
  if (!same.empty()) print_note(screen.out, screen.terminal, "As before: " + joined(same, ", ") + ".");
}

}  // namespace

std::string change_words(std::optional<double> before, std::optional<double> now) {
  const std::optional<double> times = jobs::ratio(now, before);
  return !times ? "" : fmt::format("{:+.1f}%", 100 * (*times - 1));
}

void print_comparison(const Screen& screen, const Comparison& comparison) {
  const Compared compared(comparison);
  const jobs::Calendar& calendar = comparison.now.ledger().calendar();
  print_heading(screen.out, screen.terminal, screen.name, screen.format,
                {period_words(calendar, comparison.period),
                 "against " + period_words(calendar, comparison.period_before)});
  print_left_out(screen, comparison.now);
  std::vector<Table::Cells> totals;
  for (const ComparedMeasure& measure : compared_measures(compared.both, compared.site)) {
    const auto [before, now] = std::pair(measure.of(compared.whole.before), measure.of(compared.whole.now));
    totals.push_back({measure.heading, amount(now, measure.unit), amount(before, measure.unit),
                      measure.unit == unit::kFraction ? "" : change_words(before, now)});
  }
  screen.out.put('\n');
  write_table(screen.out,
              Table::of({column("", "in all"), column("", "now", unit::kCount),
                         column("", "before", unit::kCount), column("", "change", unit::kCount)},
                        totals),
              TableFormat::table, screen.terminal);
  screen.out.put('\n');
  const Table table = table_of(compared.fields, compared.groups, comparison.rows.value_or(0));
  if (table.size > 0) write_table(screen.out, table, TableFormat::table, screen.terminal);
  print_recurrences(screen, comparison);
}

void write_comparison_for_programs(Output& out, const Comparison& comparison, TableFormat format,
                                   const std::vector<Warning>& warnings) {
  const Compared compared(comparison);
  if (format != TableFormat::json)
    return write_table(out, table_of(compared.fields, compared.groups, comparison.rows.value_or(0)), format);
  const jobs::Ledger& ledger = comparison.now.ledger();
  const auto period_value = [&](jobs::Span span) {
    return Value::Object{{"start", ledger.calendar().timestamp(span.start)},
                         {"end", ledger.calendar().timestamp(span.end)}};
  };
  const auto measures = measure_fields(compared.both, compared.site);
  const auto keyed = nested_group_fields(comparison.keys, compared.both, compared.site);
  JsonWriter json(out);
  begin_answer(json);
  Value::Object members = total_members(comparison.now, compared.whole.now);
  std::ranges::find(members, "period", &Value::Object::value_type::first)->second =
      period_value(comparison.period);
  json.members(members).member("before",
                               Value::Object{{"period", period_value(comparison.period_before)},
                                             {"totals", object_of(measures, compared.whole.before)}});
  json.key("groups").begin_array();
  for (const ComparedGroup& pair :
       std::span(compared.groups)
           .first(table_of(compared.fields, compared.groups, comparison.rows.value_or(0)).size))
    json.begin_object()
        .members(object_of(keyed, pair.now))
        .member("before", object_of(measures, pair.before))
        .end_object();
  json.end_array().key("recurring").begin_array();
  for (const Recurrence& one : recurrences(comparison.now, comparison.before))
    json.value(recurrence_value(ledger, one));
  json.end_array();
  end_answer(json, warnings);
}

}  // namespace spent::views::accounting
