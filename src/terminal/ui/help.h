#pragma once

#include <string>
#include <vector>

#include "terminal/ui/canvas.h"
#include "terminal/ui/keys.h"

namespace spent::terminal {

struct KeyGroup {
  std::string title;
  Bindings bindings;
};

/// The groups and the keys that move, in two columns where there is room.
Lines help_lines(const std::vector<KeyGroup>& groups, int width);

/// As many hints as fit in the row, the first of each key, and always those for help and for quitting.
void draw_hints(const Area& row, const Bindings& bindings);

}  // namespace spent::terminal
