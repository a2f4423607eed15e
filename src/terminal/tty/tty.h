#pragma once

#include <memory>
#include <string>

#include "terminal/ui/shell.h"

namespace spent::terminal {

/// Why there is no terminal to take over; empty if there is one.
std::string lack_of_terminal();

/// Takes over the terminal on standard output until the result is destroyed, or a signal ends the process.
/// Keys come from the terminal even if standard input is a pipe. Throws Error if it cannot.
std::unique_ptr<Display> open_terminal();

}  // namespace spent::terminal
