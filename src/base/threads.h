#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

namespace spent {

/// As many as were asked for; for 0, the cores that this process may use, by its affinity mask and its
/// cgroups' quotas.
unsigned threads_for(std::size_t asked);

/// The tightest quota of this process's cgroups and their ancestors, in cores. `root` stands for /.
std::optional<double> cpu_quota(const std::filesystem::path& root);

/// Calls `work` with each index below `count`, on up to `threads` threads, the caller's among them.
/// At the system's limit on threads it goes on with fewer. The lowest index's exception is rethrown.
void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

/// The same for the indexes below `count` in stretches of `length`: work(first, end).
template <class Work>
void in_stretches(std::size_t count, std::size_t length, unsigned threads, Work work) {
  in_parallel((count + length - 1) / length, threads,
              [&](std::size_t number) { work(number * length, std::min(count, (number + 1) * length)); });
}

/// The same in one stretch for each thread.
template <class Work>
void in_parts(std::size_t count, unsigned threads, Work work) {
  in_stretches(count, std::max<std::size_t>((count + threads - 1) / threads, 1), threads, work);
}

/// The same for different tasks, which are started in this order.
inline void side_by_side(unsigned threads, const std::vector<std::function<void()>>& tasks) {
  in_parallel(tasks.size(), threads, [&](std::size_t task) { tasks[task](); });
}

/// How many of the threads are worth starting for a pass over so many numbers.
inline unsigned threads_worth(std::size_t numbers, unsigned threads) {
  constexpr std::size_t kForEach = 50'000;  // Starting a thread takes about as long as adding these up.
  return static_cast<unsigned>(std::clamp<std::size_t>(numbers / kForEach, 1, threads));
}

}  // namespace spent
