#include "cli/dispatch.h"

#include <algorithm>

#include "base/diagnostics.h"
#include "base/output.h"
#include "cli/arguments/parser.h"
#include "cli/help.h"
#include "cli/remedies.h"
#include "cli/summary_command.h"

namespace spent::cli {

Commands all_commands() {
  Commands commands;
  commands.push_back(make_summary_command());
  for (const auto add :
       {add_profile_commands, add_explore_commands, add_report_commands, add_diff_commands, add_jobs_commands,
        add_normalise_commands, add_program_commands, add_record_commands}) {
    add(commands);
  }
  return commands;
}

int dispatch(std::vector<std::string> arguments) {
  word_remedies_with(remedy_words);
  const Commands commands = all_commands();
  Output out = Output::standard_output();
  if (arguments.empty()) {
    Output error = Output::standard_error();
    print_overview(error, commands);
    error.finish();
    return 2;
  }
  if (arguments.front() == "--version" || arguments.front() == "-V") {
    out.write("spent " SPENT_VERSION "\n");
    out.finish();
    return 0;
  }
  if (arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }

  if (arguments.front() == "normalize") arguments.front() = "normalise";

  const auto named = std::find_if(commands.begin() + 1, commands.end(), [&](const auto& command) {
    return command->describe().name == arguments.front();
  });
  const bool is_named = named != commands.end();
  if (is_named) arguments.erase(arguments.begin());
  Command& command = is_named ? **named : *commands.front();
  Options options;
  command.declare(options);
  if (parse_arguments(arguments, options, command.describe().name)) return command.run();

  if (is_named) {
    print_help(out, command.describe(), options);
  } else {
    print_overview(out, commands);
  }
  out.finish();
  return 0;
}

}  // namespace spent::cli
