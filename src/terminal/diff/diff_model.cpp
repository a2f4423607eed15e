#include "terminal/diff/diff_model.h"

#include <fmt/core.h>

#include "base/units.h"

namespace spent::terminal {

DiffModel::DiffModel(analysis::Compared compared, DiffSource source) : source_(std::move(source)) {
  states_.push_back(std::make_unique<analysis::Compared>(std::move(compared)));
}

void DiffModel::push(const profile::diff::Request& request) {
  states_.push_back(std::make_unique<analysis::Compared>(source_.compare(request)));
  start_again();
}

void DiffModel::undo() {
  states_.pop_back();
  start_again();
}

void DiffModel::start_again() {
  grouped_.clear();
  selected.reset();
  ++version_;
}

const DiffModel::Grouped& DiffModel::by(profile::Grouping grouping) {
  if (const auto known = grouped_.find(grouping); known != grouped_.end()) return known->second;
  Grouped grouped{number_groups(comparison().sides, grouping)};
  grouped.changes = changes_of(comparison().sides, grouped.numbering);
  return grouped_[grouping] = std::move(grouped);
}

std::string change_in_words(const profile::diff::Change& change, const std::string& unit) {
  std::string words = format_quantity(change.before, unit) + " → " + format_quantity(change.after, unit);
  if (change.difference() == 0) return words;
  words += ", " + views::diff::signed_quantity(change.difference(), unit);
  if (change.relative()) words += fmt::format(" ({})", views::diff::relative_text(change));
  return words + (!change.significant ? "" : *change.significant ? ", significant" : ", noise");
}

}  // namespace spent::terminal
