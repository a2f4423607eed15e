#pragma once

#include <string>
#include <vector>

#include "terminal/ui/shell.h"

namespace spent::cli {

/// Throws UsageError, naming the plain command, unless there is a terminal to draw on.
void require_terminal(const std::string& plain_command);

/// Shows the screens until the user quits, and then prints the commands that they asked for.
void run_in_terminal(terminal::Shell& shell);

/// Throws Error if one is a pipe, whose text is gone.
void require_readable_again(const std::vector<std::string>& paths);

/// The inputs as words of a command, each after a space.
std::string input_words(const std::vector<std::string>& paths);

}  // namespace spent::cli
