#include "cli/report/browser.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <filesystem>

#include "base/environment.h"
#include "cli/shared_options.h"

namespace spent::cli {

void open_in_browser(const std::string& path) {
  const std::string program = variable("BROWSER", "xdg-open");
  // An absolute path cannot be taken for an option or a URL.
  const std::string file = std::filesystem::absolute(path).string();

  // A browser chatters, and would hold a pipe open for as long as it runs.
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, program.c_str(), &quiet, nullptr, pointers_to({program, file}).data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  if (failure != 0)
    print_notice(fmt::format("could not run {}; set BROWSER, or open {} yourself", program, file));
}

}  // namespace spent::cli
