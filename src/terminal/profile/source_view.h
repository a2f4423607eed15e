#pragma once

#include <vector>

#include "terminal/profile/model.h"
#include "terminal/ui/cursor.h"

namespace spent::terminal {

/// The file of the selection, with each line's cost and a cursor on its line.
class SourceView {
 public:
  explicit SourceView(ProfileModel& model) : model_(model), follower_(model) {}

  /// Goes to the selection if that has changed. False if there is no line to show.
  bool follow();
  /// As a `preview` it only shows the selection, and has no row of headings.
  void draw(const Area& area, bool preview);
  bool handle(const Key& key);

  profile::FileId file() const { return file_; }
  std::uint32_t line() const { return lines_[cursor_.index()]; }
  /// The numbers of the lines that are shown: all, or without a source, those that cost something.
  const std::vector<std::uint32_t>& lines() const { return lines_; }
  const Cursor& cursor() const { return cursor_; }
  /// Moves to one of lines(), and selects it.
  void move_to(std::size_t index);

 private:
  Line title();
  /// A smaller width has fewer columns.
  Line gutter(std::uint32_t line, int width);
  Line code(std::uint32_t line);

  ProfileModel& model_;
  Follower follower_;
  profile::FileId file_;
  profile::FunctionId reached_;  ///< The function that the line only leads to.
  std::vector<std::uint32_t> lines_;
  Cursor cursor_;
  int shift_ = 0;  ///< Columns scrolled to the right.
};

}  // namespace spent::terminal
