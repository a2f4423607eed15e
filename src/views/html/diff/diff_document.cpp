#include "views/html/diff/diff_document.h"

#include <absl/strings/str_replace.h>

#include "base/text.h"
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

/// The page takes what follows a title's last slash for a file's name.
std::string short_title(diff::Outline outline) {
  const auto last_part = [](std::string_view path) {
    return base_name(path.substr(0, path.find_last_not_of('/') + 1));
  };
  const bool alike = last_part(outline.names[kOld]) == last_part(outline.names[kNew]);
  for (std::string& name : outline.names) {
    name = alike ? absl::StrReplaceAll(name, {{"/", "\u2215"}}) : std::string(last_part(name));
  }
  return diff::title(outline);
}

}  // namespace

void add_diff(Report& report, const diff::Outline& outline) {
  using profile::Grouping;
  const Comparison& comparison = outline.comparison;
  Document& document = report.add("diff", short_title(outline));
  JsonWriter& json = document.json();
  diff::write_outline(json, outline);
  json.member("verdict", diff::verdict(comparison)).member("warnings", to_value(outline.warnings));
  json.member("gate_sentence",
              outline.gate ? Value(diff::gate_sentence(comparison, *outline.gate)) : Value());
  json.member("notes", Value::Array{comparison.sides.note, diff::method_note(comparison)});
  for (const auto& [name, grouping] :
       {std::pair("function", Grouping::function), std::pair("line", Grouping::line),
        std::pair("file", Grouping::file), std::pair("module", Grouping::module)}) {
    const Numbering numbering = number_groups(comparison.sides, grouping);
    add_changes(document, name, changes_of(comparison.sides, numbering));
    if (grouping == Grouping::function) add_tree(document, changed_tree(comparison.sides, numbering));
  }
}

}  // namespace spent::views::html
