#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "terminal/profile/figures.h"
#include "terminal/profile/history.h"
#include "terminal/profile/question.h"
#include "terminal/ui/canvas.h"
#include "terminal/ui/search.h"

namespace spent::terminal {

/// What is selected: a function, a line, a file or one stack. Each pane asks for it in its own terms.
struct Spot {
  profile::FunctionId function;
  profile::FileId file;
  std::uint32_t line = 0;
  profile::NodeId node;

  bool operator==(const Spot&) const = default;
};

/// The text of a file that the profile names.
struct SourceText {
  std::optional<SourceFile> file;
  std::vector<std::string_view> lines;
  std::string remark;  ///< Why it is missing, or may not be what ran.
};

/// What all the panes of a profile share: the run, metric and filters, and the selection.
class ProfileModel {
 public:
  ProfileModel(formats::Contents contents, const analysis::ProfileRequest& request, ProfileWording wording);

  const History& history() const { return history_; }
  /// Lets `change` work on the history, and carries the selection over.
  void change(const std::function<void(History&)>& change);
  /// Goes up with each change, after which all ids and figures are new.
  std::size_t version() const { return version_; }
  Figures& figures() { return *figures_; }
  const profile::Profile& profile() const { return figures_->profile; }
  const profile::Symbols& symbols() const { return figures_->profile.symbols; }
  const profile::Metric& metric() const { return figures_->metric; }
  const SourceFinder& sources() const { return sources_; }
  const SourceText& source(profile::FileId file);
  std::string command(const ProfileQuestion& question) const {
    return wording_(question, history_.request());
  }

  const Spot& selected() const { return selected_; }
  void select(const Spot& spot);
  /// The user's costliest line, or else the costliest function.
  void select_costliest();
  /// Goes round the functions that match, the costliest first.
  bool select_match(const Search& search, Step step);
  bool matches(const Search& search, profile::FunctionId function) const;

  /// The costliest stack that the selection is at the end of; the root if there is none.
  profile::NodeId stack();
  /// The selected function, or the one that the selected line is in or else calls. May be invalid.
  profile::FunctionId function();
  /// The selected line, or the function's costliest, or where there is no source for that, the nearest line
  /// that leads to it and has one. `function` is set in that last case. The file may be invalid.
  Spot place();
  /// The costliest stack that the selected line calls; invalid if it calls nothing.
  profile::NodeId callee();

  /// A name and its figures, for the status row.
  Line describe(const Spot& spot);

 private:
  profile::NodeId find_stack();
  profile::FunctionId function_of_line();
  bool is_selected(const profile::Frame& frame) const;

  History history_;
  ProfileWording wording_;
  SourceFinder sources_;
  std::map<std::string, SourceText, std::less<>> texts_;
  std::shared_ptr<Figures> figures_;
  std::size_t version_ = 0;
  Spot selected_;
  std::optional<profile::FunctionId> function_;
};

/// Tells a pane when the selection or the profile has changed behind its back.
class Follower {
 public:
  explicit Follower(ProfileModel& model) : model_(model) {}

  /// Each is true once for each change.
  bool profile_changed() { return std::exchange(version_, model_.version()) != model_.version(); }
  bool selection_changed() {
    const bool moved = std::exchange(seen_, model_.selected()) != model_.selected();
    return std::exchange(seen_in_, model_.version()) != model_.version() || moved;
  }
  /// For a selection that the pane makes itself.
  void select(const Spot& spot) {
    model_.select(spot);
    selection_changed();
  }

 private:
  ProfileModel& model_;
  std::size_t version_ = SIZE_MAX;
  Spot seen_;
  std::size_t seen_in_ = SIZE_MAX;  ///< The version that its ids are of.
};

}  // namespace spent::terminal
