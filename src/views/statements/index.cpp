#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "views/answer.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/wording.h"
#include "views/statements/statements.h"

namespace spent::views::statements {
namespace {

using accounting::column;
using jobs::Statement;

std::string file_name(const jobs::Ledger& ledger, jobs::Span month, std::string_view owner,
                      std::string_view extension) {
  constexpr std::size_t kLongest = 200;
  std::string name;
  for (const unsigned char c : owner) {
    const bool is_plain = std::isalnum(c) != 0 || c == '_' || (!name.empty() && (c == '-' || c == '.'));
    name += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  if (name.size() > kLongest)
    name = fmt::format("{}~{:016x}", name.substr(0, kLongest), std::hash<std::string>()(name));
  return fmt::format("{}-{}{}", owner.empty() ? "no+account" : name,
                     ledger.calendar().format(month.start, "%Y-%m"), extension);
}

Value budget_value(const std::optional<jobs::BudgetLeft>& left) {
  if (!left) return {};
  return Value::Object{
      {"measure", jobs::Budget::kMeasureNames[static_cast<std::size_t>(left->budget.measure)]},
      {"amount", left->budget.amount},
      {"used", left->used},
      {"left", left->used ? Value(left->budget.amount - *left->used) : Value()},
      {"used_is_lower_bound", left->may_be_more}};
}

accounting::Fields<Statement> index_fields(const jobs::Ledger& ledger, const jobs::MonthsStatements& all) {
  const auto in_hours = [](jobs::Sum jobs::Usage::*sum) {
    return [sum](const Statement& one) {
      return one.own.jobs == 0 ? Value(0) : Value(jobs::hours((one.own.*sum).value()));
    };
  };
  accounting::Fields<Statement> fields = {
      {column("account", all.by_group ? "group" : "account"),
       [](const Statement& one) { return Value::unless_empty(one.account); }},
      {column("jobs", "jobs", unit::kCount, 2), [](const Statement& one) { return one.own.jobs; }},
      {column("core_hours", "core-hours", unit::kHours), in_hours(&jobs::Usage::core_seconds)},
      {column("gpu_hours", all.total.gpu_seconds.value() > 0.0 ? "GPU-hours" : "", unit::kHours, 3),
       in_hours(&jobs::Usage::gpu_seconds)},
      {column("billing_hours", all.total.is_weighted() ? "billing" : "", unit::kHours, 1),
       in_hours(&jobs::Usage::billing_seconds)}};
  if (ledger.site().has_rates())
    fields.push_back({column("cost", "cost", unit::kMoney),
                      [](const Statement& one) { return one.own.jobs == 0 ? 0 : one.own.cost.rounded(); }});
  fields.push_back(
      {column("file", "file"), [&](const Statement& one) { return page_name(ledger, all.month, one); }});
  return fields;
}

void write_index_json(Output& out, const jobs::Ledger& ledger, const jobs::MonthsStatements& all,
                      const std::vector<Warning>& warnings) {
  auto measures = accounting::measure_fields(all.total, ledger.site());
  std::erase_if(measures, [](const auto& field) { return contains(field.column.key, "wait_"); });
  const auto totals = [&](const jobs::Usage& usage) {
    return Value(object_of(measures, jobs::Group{.period = all.month, .usage = usage}));
  };
  auto fields = index_fields(ledger, all);
  fields.insert(
      fields.end(),
      {{column("totals", ""), [&](const Statement& one) { return totals(one.own); }},
       {column("running_core_seconds", ""),
        [](const Statement& one) { return one.running.core_seconds.value().value_or(0); }},
       {column("with_children", ""),
        [&](const Statement& one) { return one.children.empty() ? Value() : totals(one.with_children); }},
       {column("month_before", ""),
        [&](const Statement& one) { return one.month_before ? totals(*one.month_before) : Value(); }},
       {column("budget", ""), [](const Statement& one) { return budget_value(one.budget); }}});
  Value::Array notes;
  for (const jobs::UserNote& note : all.notes)
    notes.emplace_back(Value::Object{{"user", note.user}, {"file", note_name(ledger, all.month, note)}});
  JsonWriter json(out);
  begin_answer(json);
  json.members({{"month", ledger.calendar().format(all.month.start, "%Y-%m")},
                {"currency", Value::unless_empty(ledger.site().currency)},
                {"totals", totals(all.total)}});
  write_rows(json.key("statements"), table_of(fields, all.statements));
  json.member("notes", notes);
  end_answer(json, warnings);
}

}  // namespace

std::string page_name(const jobs::Ledger& ledger, jobs::Span month, const Statement& statement) {
  return file_name(ledger, month, statement.account, ".html");
}

std::string note_name(const jobs::Ledger& ledger, jobs::Span month, const jobs::UserNote& note) {
  return file_name(ledger, month, note.user, ".txt");
}

void write_index(const accounting::Screen& screen, const jobs::Ledger& ledger,
                 const jobs::MonthsStatements& all, TableFormat format,
                 const std::vector<Warning>& warnings) {
  if (format == TableFormat::json) return write_index_json(screen.out, ledger, all, warnings);
  const auto fields = index_fields(ledger, all);
  if (format != TableFormat::table) return write_table(screen.out, table_of(fields, all.statements), format);
  std::vector<std::string> facts = {ledger.calendar().format(all.month.start, "%B %Y"),
                                    count_of(static_cast<double>(all.total.jobs), "job")};
  std::ranges::move(accounting::amounts_held(all.total, ledger.site()), std::back_inserter(facts));
  print_heading(screen.out, screen.terminal, screen.name, screen.format, facts);
  screen.out.put('\n');
  write_table(screen.out, table_of(fields, all.statements), format, screen.terminal);
  if (std::ranges::any_of(all.statements, [](const Statement& one) { return !one.children.empty(); }))
    print_note(
        screen.out, screen.terminal,
        "Each row has an account's own jobs, so the rows add up. Its page adds the accounts below it.");
  std::vector<std::string> names;
  names.reserve(all.notes.size());
  for (const jobs::UserNote& note : all.notes) names.push_back(note_name(ledger, all.month, note));
  print_section(screen.out, screen.terminal,
                count_of(static_cast<double>(names.size()), "note") + " to users");
  print_note(screen.out, screen.terminal,
             names.empty() ? "Nobody wasted enough to be written to."
                           : accounting::joined(names, ", ") + ". Nothing was sent.");
}

}  // namespace spent::views::statements
