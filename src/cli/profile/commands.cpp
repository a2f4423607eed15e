#include "cli/profile/profile_command.h"

namespace spent::cli {

void add_profile_commands(Commands& commands) {
  for (const auto make : {make_top_command, make_tree_command, make_callers_command, make_source_command,
                          make_events_command, make_export_command}) {
    commands.push_back(make());
  }
}

}  // namespace spent::cli
