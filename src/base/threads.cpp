#include "base/threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <exception>
#include <fstream>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/scan.h"

namespace spent {
namespace {

/// "No limit" is spelt "max" in version 2 of cgroups, and -1 in version 1.
std::optional<double> quota_in(const std::filesystem::path& cgroup) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(cgroup / "cpu.max") >> quota >> period) &&
      std::ifstream(cgroup / "cpu.cfs_quota_us") >> quota) {
    std::ifstream(cgroup / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

/// Linux tends to start and wake a thread on its creator's core, above all in a virtual machine, and may not
/// move it to an idle one before a short run is over.
void keep_off_this_core(std::jthread& thread) {
  cpu_set_t cores;
  const int own = sched_getcpu();
  if (own < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2) return;
  CPU_CLR(own, &cores);
  pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
}

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> tightest;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    std::string_view path = line;  // NUMBER:CONTROLLERS:PATH
    take_until(path, ':');
    const std::string controllers(take_until(path, ':'));
    if (!controllers.empty() && !contains("," + controllers + ",", ",cpu,")) continue;
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      if (const auto quota = quota_in(root / "sys/fs/cgroup" / controllers / group))
        tightest = std::min(*quota, tightest.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return tightest;
}

unsigned threads_for(std::size_t asked) {
  if (asked > 0) return static_cast<unsigned>(std::min<std::size_t>(asked, UINT16_MAX));
  cpu_set_t allowed;
  const double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : std::thread::hardware_concurrency();
  return std::max(static_cast<unsigned>(std::min(cores, std::ceil(cpu_quota("/").value_or(cores)))), 1U);
}

void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    }
  };
  {
    std::mutex placing;
    const auto help = [&] {
      drain();
      // Stay alive until the affinity is set: setting it on a thread that has ended sets the caller's.
      const std::lock_guard placed(placing);
    };
    std::vector<std::jthread> others;
    try {
      const std::lock_guard starting(placing);
      while (others.size() + 1 < std::min<std::size_t>(threads, count))
        keep_off_this_core(others.emplace_back(help));
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): those that started do the rest.
    }
    drain();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace spent
