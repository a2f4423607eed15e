#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <new>

#include "base/diagnostics.h"
#include "base/output.h"
#include "cli/dispatch.h"
#include "cli/messages.h"

namespace {

void clean_up_and_die(int signal) {
  spent::remove_unfinished_output();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Handlers, unlike ignored signals, are not inherited by a command that spent starts.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
}

bool is_limited(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

/// Fresh pages are a large part of a short run. So all threads share one heap, which starts with room to
/// grow, is backed by huge pages where the kernel allows, and keeps what is freed.
void avoid_page_faults() {
#ifdef __GLIBC__
  constexpr int kMiB = 1 << 20;
  // Untouched room costs nothing, except under a cap on the address space.
  const int room = (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA) ? 64 : 768) * kMiB;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 32 * kMiB);
  mallopt(M_TRIM_THRESHOLD, 2 * room);
  char* const start = static_cast<char*>(sbrk(0));
  mallopt(M_TOP_PAD, room);
  void* volatile larger_than_the_heap = std::malloc(kMiB);
  std::free(larger_than_the_heap);
  mallopt(M_TOP_PAD, kMiB);
  madvise(start, static_cast<std::size_t>(static_cast<char*>(sbrk(0)) - start), MADV_HUGEPAGE);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  using spent::cli::print_error;
  avoid_page_faults();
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
