#pragma once

#include <memory>

#include "terminal/profile/model.h"
#include "terminal/profile/source_view.h"
#include "terminal/ui/shell.h"

namespace spent::terminal {

/// In the order of the tabs.
enum class ProfileTab : std::uint8_t { summary, flame, functions, tree, callers, source, timeline };

/// What a profile's panes work with.
struct ProfileContext {
  Shell& shell;
  Screen& screen;
  ProfileModel& model;

  void show(ProfileTab tab) const { screen.jump_to(static_cast<std::size_t>(tab)); }
  /// Goes to the selection's source, or if it has none, to its callers.
  void show_details() const;
  /// As a step that can be undone. Says so if the metric had to give way.
  void change(const std::function<void(analysis::ProfileRequest&)>& edit) const;
};

std::unique_ptr<Pane> make_summary_pane(const ProfileContext& context);
std::unique_ptr<Pane> make_flame_pane(const ProfileContext& context);
std::unique_ptr<Pane> make_functions_pane(const ProfileContext& context);
std::unique_ptr<Pane> make_tree_pane(const ProfileContext& context);
std::unique_ptr<Pane> make_callers_pane(const ProfileContext& context);
std::unique_ptr<Pane> make_source_pane(const ProfileContext& context);
std::unique_ptr<Pane> make_timeline_pane(const ProfileContext& context);

/// The selection's source beside or under a pane, where the window has room.
class Preview {
 public:
  enum class Room : std::uint8_t { always, beside_or_under, under };

  explicit Preview(ProfileModel& model) : model_(model), view_(model) {}

  /// Draws it, and returns what is left for the pane.
  Area draw(const Area& area, Room room);

 private:
  ProfileModel& model_;
  SourceView view_;
  std::size_t version_ = SIZE_MAX;
  bool has_sources_ = false;
};

/// The colour of a function's frames: the user's own, a library's, or an overhead such as the collector.
Paint frame_paint(const profile::Symbols& symbols, profile::FunctionId function);

/// A function's name, and its module where that differs from its neighbour's, which may be invalid.
Line name_beside(const profile::Symbols& symbols, profile::FunctionId function,
                 profile::FunctionId neighbour);

/// The branch of a tree that stands for the selection.
profile::LazyTree::Index selected_branch(ProfileModel& model, bool inverted);
/// A branch's figures and name, for the status row.
Line describe_branch(ProfileModel& model, profile::LazyTree::Index branch, bool inverted);

}  // namespace spent::terminal
