#pragma once

#include <string>

#include "views/table.h"

namespace spent::views {

/// A cell as people read it, without its bar.
std::string cell_text(const Value& cell, const Column& column);

void write_terminal_table(Output& out, const Table& table, const Terminal& terminal);

}  // namespace spent::views
