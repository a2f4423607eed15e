#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/shared_options.h"

namespace spent::cli {

std::unique_ptr<Command> make_jobs_command();
std::unique_ptr<Command> make_fetch_command();
std::unique_ptr<Command> make_statements_command();

/// As `spent jobs --job ID`. Returns the exit status.
int show_jobs(const std::vector<std::string>& ids, const std::string& format, const InputOptions& input);

}  // namespace spent::cli
