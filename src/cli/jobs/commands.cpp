#include "cli/jobs/jobs_command.h"

namespace spent::cli {

void add_jobs_commands(Commands& commands) {
  for (const auto make : {make_jobs_command, make_fetch_command, make_statements_command})
    commands.push_back(make());
}

}  // namespace spent::cli
