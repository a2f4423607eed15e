#include "views/html/diff/diff_document.h"

#include <absl/strings/str_replace.h>

#include <array>

#include "views/answer.h"
#include "views/diff/tables.h"

namespace spent::views::html {
namespace {

using namespace profile::diff;

/// The columns NAME.old, NAME.new and NAME.significant, where unknown is -1.
template <class ChangeAt>
void add_change_columns(Document& document, const std::string& name, std::size_t size, ChangeAt change_at) {
  document.add_column(name + ".old", size, [&](std::size_t index) { return change_at(index).before; });
  document.add_column(name + ".new", size, [&](std::size_t index) { return change_at(index).after; });
  document.add_column(name + ".significant", size, [&](std::size_t index) {
    const std::optional<bool> significant = change_at(index).significant;
    return significant ? static_cast<int>(*significant) : -1;
  });
}

void add_changes(Document& document, const std::string& name, const Changes& changes) {
  JsonWriter& json = document.json().key(name).begin_array();
  for (const Subject& subject : changes.subjects) {
    json.begin_array().text(subject.label).text(subject.old_label).text(subject.module).text(subject.file);
    json.number(subject.line).end_array();
  }
  json.end_array();
  const std::vector<ChangedRow>& rows = changes.rows;
  document.add_column(name + ".subject", rows.size(), [&](std::size_t row) { return rows[row].number; });
  document.add_column(name + ".estimated", rows.size(), [&](std::size_t row) { return rows[row].estimated; });
  add_change_columns(document, name + ".self", rows.size(), [&](std::size_t row) { return rows[row].self; });
  add_change_columns(document, name + ".total", rows.size(),
                     [&](std::size_t row) { return rows[row].total; });
}

void add_tree(Document& document, const ChangedTree& tree) {
  const std::size_t size = tree.parents.size();
  document.add_column("tree.parent", size, [&](std::size_t node) {
    return std::size_t{node == 0 ? profile::kRoot : tree.parents[node]};
  });
  document.add_column("tree.function", size, [&](std::size_t node) { return tree.functions[node]; });
  add_change_columns(document, "tree", size, [&](std::size_t node) { return tree.totals[node]; });
}

Value sentences_of(const diff::Outline& outline) {
  constexpr std::array kTones{"neutral", "good", "bad"};
  std::vector<diff::Sentence> sentences = diff::verdict(outline.comparison);
  if (const auto& gate = outline.gate) {
    sentences.push_back({diff::gate_sentence(outline.comparison, *gate),
                         gate->tripped() ? diff::Tone::bad : diff::Tone::neutral});
  }
  const std::string filter = diff::filter_sentence(outline.comparison.request.filter);
  if (!filter.empty()) sentences.push_back({filter});
  Value::Array values;
  for (const auto& [text, tone] : sentences) {
    values.emplace_back(Value::Object{{"text", text}, {"tone", kTones[static_cast<std::size_t>(tone)]}});
  }
  return values;
}

}  // namespace

void add_diff(Report& report, const diff::Outline& outline, const diff::Listing& opening) {
  using profile::Grouping;
  const Comparison& comparison = outline.comparison;
  // The page would take a name with slashes for a path, and show only its end.
  Document& document = report.add("diff", absl::StrReplaceAll(diff::title(outline), {{"/", "\u2215"}}));
  JsonWriter& json = document.json();
  diff::write_outline(json, outline);
  json.member("heading", comparison.sides.heading).member("sentences", sentences_of(outline));
  json.member("warnings", to_value(outline.warnings));
  json.member("opening_cost", opening.order == profile::Order::self ? "self" : "total");
  if (!opening.grouping) json.member("opening_tab", "datasets");
  json.member("notes", Value::Array{comparison.sides.note, diff::method_note(comparison)});
  for (const auto& [name, grouping] :
       {std::pair("function", Grouping::function), std::pair("line", Grouping::line),
        std::pair("file", Grouping::file), std::pair("module", Grouping::module)}) {
    const Numbering numbering = number_groups(comparison.sides, grouping);
    const Changes changes = changes_of(comparison.sides, numbering);
    add_changes(document, name, changes);
    if (grouping == opening.grouping) json.member("opening_tab", name);
    // A flame graph would lay peaks end to end, although they came at different times.
    if (grouping == Grouping::function && comparison.sides.adds_up()) {
      add_tree(document, changed_tree(comparison.sides, numbering, changes.cutoff));
    }
  }
}

}  // namespace spent::views::html
