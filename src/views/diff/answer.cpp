#include "views/diff/answer.h"

#include <algorithm>
#include <utility>

#include "base/remedy.h"
#include "base/text.h"
#include "base/units.h"
#include "views/answer.h"
#include "views/diff/tables.h"

namespace spent::views::diff {
namespace {

constexpr std::size_t kScreenful = 20;

/// The rows as they will be shown.
struct Shown {
  Table table;
  std::string title;
  std::string left_out;  ///< A sentence on the other rows, or empty.
};

std::size_t row_limit(const Changes& changes, const Listing& listing, bool for_people) {
  const std::size_t wanted = listing.rows.value_or(for_people ? kScreenful : 0);
  if (wanted == 0) return changes.rows.size();
  if (!for_people) return std::min(wanted, changes.rows.size());
  const std::size_t changed = std::ranges::count_if(
      changes.rows, [&](const ChangedRow& row) { return row.by(listing.order).difference() != 0; });
  return std::min(wanted, changed);
}

std::string describe_rest(const Changes& changes, const Listing& listing, std::size_t shown) {
  const std::span rest = std::span(changes.rows).subspan(shown);
  if (rest.empty()) return "";
  std::string parts;
  const auto count = [&](std::string_view what, auto matches) {
    if (const auto found = std::ranges::count_if(rest, matches); found > 0) {
      parts += fmt::format("{}{} {}", parts.empty() ? ": " : ", ", format_count(found), what);
    }
  };
  count("significant", [&](const ChangedRow& row) { return row.by(listing.order).significant == true; });
  count("appeared", [](const ChangedRow& row) { return row.presence == Presence::appeared; });
  count("vanished", [](const ChangedRow& row) { return row.presence == Presence::vanished; });
  count("unchanged", [&](const ChangedRow& row) { return row.by(listing.order).difference() == 0; });
  return with_remedy(fmt::format("{} not shown{}", count_of(rest.size(), "row"), parts),
                     Remedy::show_all_rows) +
         ".";
}

std::vector<std::string> total_facts(const Comparison& comparison) {
  const Change& total = comparison.total;
  const std::string& unit = comparison.sides.unit;
  std::vector facts{format_quantity(total.before, unit) + " → " + format_quantity(total.after, unit)};
  if (total.difference() == 0) return facts;
  facts.push_back(signed_quantity(total.difference(), unit));
  if (total.relative()) facts.back() += " (" + relative_text(total) + ")";
  if (comparison.margin > 0.0)
    facts.push_back("noise ±" + signed_quantity(*comparison.margin, unit).substr(1));
  return facts;
}

std::vector<std::string> footnotes(const Comparison& comparison, const Shown& shown) {
  std::vector notes{shown.left_out, filter_sentence(comparison.request.filter), comparison.sides.note,
                    method_note(comparison)};
  std::erase(notes, "");
  return notes;
}

void print_sentence(Output& out, const Terminal& terminal, Style style, std::string_view text) {
  for (const std::string& line : wrap(visible(text), terminal.prose_width())) {
    out.print("{}\n", terminal.paint(style, line));
  }
}

void write_terminal(Output& out, const Outline& outline, const Shown& shown) {
  const Terminal terminal = Terminal::of(out);
  const Comparison& comparison = outline.comparison;
  print_heading(out, terminal, title(outline), comparison.sides.heading, total_facts(comparison));
  out.put('\n');
  for (const auto& [text, tone] : verdict(comparison)) {
    print_sentence(out, terminal,
                   tone == Tone::bad    ? Style::bad
                   : tone == Tone::good ? Style::good
                                        : Style::plain,
                   text);
  }
  if (!comparison.clocks.empty()) {
    print_section(out, terminal, "The whole command");
    write_table(out, clocks_table(comparison.clocks), TableFormat::table, terminal);
  }
  if (!comparison.datasets.empty()) {
    print_section(out, terminal, "Mean run time");
    write_table(out, datasets_table(comparison.datasets), TableFormat::table, terminal);
  }
  if (shown.table.size > 0) {
    print_section(out, terminal, shown.title);
    write_table(out, shown.table, TableFormat::table, terminal);
  }
  out.put('\n');
  for (const std::string& note : footnotes(comparison, shown)) print_note(out, terminal, note);
  if (!outline.gate) return;
  out.put('\n');
  print_sentence(out, terminal, outline.gate->tripped() ? Style::bad : Style::good,
                 gate_sentence(comparison, *outline.gate));
}

/// Markdown shows every column, where the terminal leaves out those with nothing in them.
Table without_empty_columns(Table table) {
  std::vector<bool> filled(table.columns.size());
  for (std::size_t row = 0; row < table.size; ++row) {
    const Table::Cells cells = table.row(row);
    for (std::size_t index = 0; index < cells.size(); ++index)
      filled[index] = filled[index] || !cells[index].is_null();
  }
  for (std::size_t index = 0; index < filled.size(); ++index) {
    if (!filled[index]) table.columns[index].heading.clear();
  }
  return table;
}

void write_comment(Output& out, const Outline& outline, const Shown& shown) {
  const Comparison& comparison = outline.comparison;
  const auto section = [&](std::string_view heading, const Table& table) {
    if (table.size == 0) return;
    out.print("\n#### {}\n\n", escape_markdown(heading));
    write_table(out, without_empty_columns(table), TableFormat::markdown);
  };
  std::string_view lead = "### ";
  for (const Sentence& sentence : verdict(comparison)) {
    out.print("{}{}\n\n", std::exchange(lead, ""), escape_markdown(sentence.text));
  }
  out.print("{}", escape_markdown(title(outline)));
  for (const std::string& fact : total_facts(comparison)) out.print(" · {}", escape_markdown(fact));
  out.put('\n');
  if (outline.gate) {
    out.print("\n{} **{}**\n", outline.gate->tripped() ? "❌" : "✅",
              escape_markdown(gate_sentence(comparison, *outline.gate)));
  }
  section("The whole command", clocks_table(comparison.clocks));
  section("Mean run time", datasets_table(comparison.datasets));
  section(shown.title, shown.table);
  out.put('\n');
  for (const std::string& note : footnotes(comparison, shown)) out.print("{}\n", escape_markdown(note));
}

void write_json(Output& out, const Outline& outline, const Table& rows) {
  JsonWriter json(out);
  begin_answer(json);
  write_outline(json, outline);
  write_rows(json.key("rows"), rows);
  end_answer(json, outline.warnings);
}

}  // namespace

void write_answer(Output& out, const Outline& outline, const Listing& listing, TableFormat format) {
  const Sides& sides = outline.comparison.sides;
  Changes changes;
  if (listing.grouping) changes = changes_of(sides, number_groups(sides, *listing.grouping));
  rank_by(changes, listing.order);
  const std::size_t size =
      row_limit(changes, listing, format == TableFormat::table || format == TableFormat::markdown);
  Shown shown{changes_table(changes, listing.grouping.value_or(profile::Grouping::function), listing.order,
                            sides.unit, size),
              fmt::format("Largest changes in {} {}",
                          listing.order == profile::Order::self ? "self" : "total", sides.heading),
              describe_rest(changes, listing, size)};
  if (listing.grouping && changes.rows.empty() && sides.metric != kRunTime) {
    shown.left_out = "There are no rows of this kind to compare.";
  }

  if (format == TableFormat::table) return write_terminal(out, outline, shown);
  if (format == TableFormat::markdown) return write_comment(out, outline, shown);
  if (format == TableFormat::json) return write_json(out, outline, shown.table);
  write_table(out, listing.grouping ? shown.table : datasets_table(outline.comparison.datasets), format,
              Terminal::of(out));
}

}  // namespace spent::views::diff
