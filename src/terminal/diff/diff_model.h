#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/compare.h"
#include "terminal/ui/shell.h"
#include "views/diff/wording.h"

namespace spent::terminal {

/// What the view of a comparison needs of the command line.
struct DiffSource {
  profile::diff::OldAndNew<std::string> names;
  /// Compares the same files in another way.
  std::function<analysis::Compared(const profile::diff::Request&)> compare;
  /// With `page`, the command that writes the flame graph.
  std::function<std::string(const profile::diff::Request&, const views::diff::Listing&, bool page)> command;
};

/// What the panes of a comparison share.
class DiffModel {
 public:
  DiffModel(analysis::Compared compared, DiffSource source);

  const profile::diff::Comparison& comparison() const { return states_.back()->comparison; }
  views::diff::Outline outline() const { return {comparison(), source_.names, {}, states_.back()->warnings}; }
  std::string command(const views::diff::Listing& listing, bool page) const {
    return source_.command(comparison().request, listing, page);
  }

  void push(const profile::diff::Request& request);
  bool can_undo() const { return states_.size() > 1; }
  void undo();
  std::size_t version() const { return version_; }

  struct Grouped {
    profile::diff::Numbering numbering;
    profile::diff::Changes changes;
  };
  const Grouped& by(profile::Grouping grouping);

  /// The selected function's number, among those of by(function).
  std::optional<std::uint32_t> selected;

 private:
  void start_again();

  DiffSource source_;
  std::vector<std::unique_ptr<analysis::Compared>> states_;
  std::map<profile::Grouping, Grouped> grouped_;
  std::size_t version_ = 0;
};

/// "1.20 s → 1.50 s, +300 ms (+25.0%), significant".
std::string change_in_words(const profile::diff::Change& change, const std::string& unit);

std::unique_ptr<Pane> make_diff_flame_pane(Screen& screen, DiffModel& model);

/// The table of changes, the differential flame graph, and the plain answer.
std::unique_ptr<Screen> make_diff_screen(Shell& shell, analysis::Compared compared, DiffSource source,
                                         const views::diff::Listing& listing);

}  // namespace spent::terminal
