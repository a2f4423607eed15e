#include "base/user_program.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/diagnostics.h"
#include "base/environment.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent {
namespace {

/// Plain words are started directly, so that a missing program is noticed before it is given any text.
std::vector<std::string> words_to_start(std::string_view command) {
  if (command.find_first_of("|&;<>()$`\\\"'*?[#~=\n") != std::string_view::npos)
    return {"/bin/sh", "-c", std::string(command) + " \"$@\"", "sh"};
  std::vector<std::string> words;
  for (std::string_view word = take_word(command); !word.empty(); word = take_word(command))
    words.emplace_back(word);
  if (words.empty()) throw Error("no program is named");
  return words;
}

}  // namespace

UserProgram::UserProgram(const std::string& command, const std::vector<std::string>& arguments, int input) {
  std::vector<std::string> words = words_to_start(command);
  words.insert(words.end(), arguments.begin(), arguments.end());

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  const int failure =
      posix_spawnp(&process_, words.front().c_str(), &actions, nullptr, pointers_to(words).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    errno = failure;
    fail_with_errno("cannot start " + excerpt(words.front()));
  }
  struct sigaction ignore {};
  ignore.sa_handler = SIG_IGN;
  sigaction(SIGINT, &ignore, &on_interrupt_);
  sigaction(SIGQUIT, &ignore, &on_quit_);
}

bool UserProgram::wait() {
  if (process_ < 0) return true;
  int status = 0;
  for (const pid_t process = std::exchange(process_, -1);
       waitpid(process, &status, 0) < 0 && errno == EINTR;) {
  }
  sigaction(SIGINT, &on_interrupt_, nullptr);
  sigaction(SIGQUIT, &on_quit_, nullptr);
  return status == 0;
}

}  // namespace spent
