#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace spent::terminal {

/// A key or a move of the mouse. Its name is the character typed, or one of Up, Down, Left, Right, PgUp,
/// PgDn, Home, End, Enter, Esc, Tab, Shift-Tab, Backspace, Space, Ctrl-A and so on, Click, Release, WheelUp,
/// WheelDown and Resize.
struct Key {
  std::string name;
  int row = 0;  ///< Where the mouse is on the screen.
  int column = 0;

  /// Whether it is one of these names, which spaces separate.
  bool is(std::string_view names) const {
    return (" " + std::string(names) + " ").find(" " + name + " ") != std::string::npos;
  }
};

/// What some keys do. One list gives the action, the help and the hints on the last row.
struct Binding {
  std::string keys;  ///< The first is the one that the hint shows.
  std::string hint;  ///< A word or two; empty leaves it to the help.
  std::string help;
  std::function<void()> action;  ///< Empty for keys that a pane takes in its handle().
};
using Bindings = std::vector<Binding>;

}  // namespace spent::terminal
