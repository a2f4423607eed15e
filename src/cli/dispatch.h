#pragma once

#include <string>
#include <vector>

namespace spent::cli {

/// Runs the command that the arguments name, and returns its exit status.
int dispatch(std::vector<std::string> arguments);

}  // namespace spent::cli
