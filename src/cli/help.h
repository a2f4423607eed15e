#pragma once

#include "base/output.h"
#include "cli/command.h"

namespace spent::cli {

/// "spent top [OPTIONS] FILE…"
std::string usage_line(const Description& description, const Options& options);
/// "-n, --rows N"
std::string option_synopsis(const Option& option);
/// The option's help, with its choices.
std::string option_help(const Option& option);

void print_help(Output& out, const Description& description, const Options& options);
/// The list of commands, and the help of the first.
void print_overview(Output& out, const Commands& commands);

}  // namespace spent::cli
