#include <unistd.h>

#include <csignal>
#include <new>

#include "base/diagnostics.h"
#include "base/heap.h"
#include "base/output.h"
#include "base/progress.h"
#include "cli/dispatch.h"
#include "cli/messages.h"

namespace {

void clean_up_and_die(int signal) {
  spent::remove_unfinished_output();
  spent::wipe_progress();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Handlers, unlike ignored signals, are not inherited by a command that spent starts.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
}

}  // namespace

int main(int argc, char** argv) {
  using spent::cli::print_error;
  spent::avoid_page_faults();
  spent::show_progress_on(STDERR_FILENO);
  // Schedulers send the last three as a job nears its limit.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGUSR1, SIGUSR2})
    handle_unless_ignored(signal, clean_up_and_die);
  // With these two survived, the write fails instead and the output is cleaned up.
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle_unless_ignored(signal, [](int /*signal*/) {});
  try {
    return spent::cli::dispatch({argv + 1, argv + argc});
  } catch (const spent::ClosedPipe&) {
    return 0;
  } catch (const spent::UsageError& error) {
    print_error(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return 1;
}
