#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace spent::cli {

inline bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

/// Sets the options' targets. False if the arguments ask for help. Throws UsageError.
bool parse_arguments(const std::vector<std::string>& arguments, const Options& options,
                     std::string_view command);

}  // namespace spent::cli
