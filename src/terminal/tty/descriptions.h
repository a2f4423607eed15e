#pragma once

#include <span>

namespace spent::terminal {

/// A compiled terminfo entry, in the form that ncurses takes as the value of TERMINFO.
struct Description {
  const char* name;
  const char* entry;
};

/// Those of the commonest terminals, for a machine that has no files for them. cmake/Terminal.cmake makes it.
std::span<const Description> built_in_descriptions();

}  // namespace spent::terminal
