#pragma once

#include <functional>

#include "terminal/ui/canvas.h"
#include "views/table.h"

/// The plain commands' views, as lines to draw. So both say the same thing in the same words.
namespace spent::terminal {

using Printer = std::function<void(Output& out, const views::Terminal& terminal)>;

/// Without blank lines at either end.
Lines printed(int width, const Printer& print);
/// The heading, and then a line for each row.
Lines printed(int width, const views::Table& table);

}  // namespace spent::terminal
