#pragma once

#include "cli/command.h"

namespace spent::cli {

/// `spent FILE…`. Its name is empty.
std::unique_ptr<Command> make_summary_command();

}  // namespace spent::cli
