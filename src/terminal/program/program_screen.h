#pragma once

#include <memory>
#include <string>

#include "formats/format.h"
#include "program/kernel_times.h"
#include "terminal/ui/shell.h"

namespace spent::terminal {

/// The plain commands for a program's views.
struct ProgramCommands {
  std::string outline;
  std::string tree;
};

/// The outline, the text, the findings and the tree of an array program.
std::unique_ptr<Screen> make_program_screen(Shell& shell, formats::Contents contents,
                                            const program::KernelTimes& times,
                                            const ProgramCommands& commands);

}  // namespace spent::terminal
