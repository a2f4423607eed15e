#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/output.h"
#include "cli/command.h"

/// Writes the manual pages and the shell completions from the data behind --help.
namespace spent::manual {

struct Topic {
  cli::Description description;
  cli::Options options;
};
/// The first is the summary, which has no name.
using Topics = std::vector<Topic>;

/// "spent" or "spent-top".
std::string page_name(const Topic& topic);
void write_page(Output& out, const Topic& topic, const Topics& all, std::string_view version);

void write_bash_completion(Output& out, const Topics& topics);
void write_zsh_completion(Output& out, const Topics& topics);

}  // namespace spent::manual
