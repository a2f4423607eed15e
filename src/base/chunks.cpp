#include "base/chunks.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <exception>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

#include "base/limits.h"
#include "base/lines.h"

namespace spent {
namespace {

class ChunkPipeline {
 public:
  ChunkPipeline(Input& input, const ChunkOptions& options) : input_(input), options_(options) {}

  /// Takes one chunk through reading, parsing and merging; false when there was none left.
  bool step(ChunkWorker& worker, std::string& buffer) {
    std::unique_lock reading(read_mutex_);
    if (ended_) return false;
    const std::uint32_t turn = next_turn_++;
    std::string_view text;
    std::exception_ptr failure;
    bool too_long = false;
    try {
      text = read_chunk(buffer, too_long);
      reading.unlock();
      if (!text.empty()) worker.parse(text);
    } catch (...) {
      failure = std::current_exception();
      ended_ = true;
    }
    if (reading.owns_lock()) reading.unlock();
    const std::size_t lines = count_newlines(text);

    for (std::uint32_t now = merged_; now != turn; now = merged_) merged_.wait(now);
    if (!error_) {
      try {
        if (failure) std::rethrow_exception(failure);
        if (too_long) refuse_long_line(input_, line_);
        if (!text.empty()) worker.merge(line_);
        line_ += lines;
      } catch (...) {
        error_ = std::current_exception();
        ended_ = true;
      }
    }
    ++merged_;
    merged_.notify_all();
    return !ended_;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::string_view read_chunk(std::string& buffer, bool& too_long) {
    std::size_t filled = carried_.size();
    if (buffer.size() < filled) buffer.resize(filled);
    carried_.copy(buffer.data(), filled);
    while (filled <= limits::kLineBytes) {
      // Doubling keeps the search for a boundary linear in the length of a long record.
      const std::size_t wanted = std::max(options_.bytes, filled);
      if (buffer.size() < filled + wanted) buffer.resize(filled + wanted);
      char* const end = buffer.data() + filled;
      const std::size_t count = options_.live ? input_.read(end, wanted) : input_.fill(end, wanted);
      filled += count;
      const std::string_view text(buffer.data(), filled);
      if (options_.live ? count == 0 : count < wanted) {
        ended_ = true;
        return text;
      }
      if (const std::size_t whole = options_.boundary(text)) {
        carried_.assign(text.substr(whole));
        return text.substr(0, whole);
      }
    }
    too_long = true;
    ended_ = true;
    return {};
  }

  Input& input_;
  const ChunkOptions& options_;
  std::atomic<bool> ended_ = false;

  std::mutex read_mutex_;
  std::string carried_;
  std::uint32_t next_turn_ = 0;

  // Only the thread whose turn equals merged_ touches the two after it.
  std::atomic<std::uint32_t> merged_ = 0;
  std::uint64_t line_ = input_.first_line();
  std::exception_ptr error_;
};

}  // namespace

unsigned available_cores() {
  cpu_set_t allowed;
  unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                       : std::thread::hardware_concurrency();
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, static_cast<unsigned>(std::ceil(quota / period)));
  }
  return std::max(cores, 1U);
}

std::size_t whole_lines(std::string_view text) {
  const void* last = text.empty() ? nullptr : memrchr(text.data(), '\n', text.size());
  return last == nullptr ? 0 : static_cast<std::size_t>(static_cast<const char*>(last) - text.data()) + 1;
}

void map_chunks(Input& input, const ChunkOptions& options,
                const std::function<std::unique_ptr<ChunkWorker>()>& make_worker) {
  // Reading and merging are serial, so more threads than this would only wait.
  constexpr unsigned kUsefulThreads = 16;
  ChunkPipeline pipeline(input, options);
  const auto drain = [&pipeline](const std::unique_ptr<ChunkWorker>& worker, std::string buffer) {
    while (pipeline.step(*worker, buffer)) {
    }
  };
  const std::unique_ptr<ChunkWorker> worker = make_worker();
  std::string buffer;
  // The first chunk goes alone: a small file needs no thread.
  if (pipeline.step(*worker, buffer)) {
    // All are made before any runs, so that making one may read what merging changes.
    std::vector<std::unique_ptr<ChunkWorker>> others(std::clamp(options.threads, 1U, kUsefulThreads) - 1);
    std::ranges::generate(others, make_worker);
    std::vector<std::jthread> threads;
    try {
      for (const auto& other : others) threads.emplace_back(drain, std::cref(other), std::string());
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // At a limit on threads, go on with fewer.
    }
    drain(worker, std::move(buffer));
  }
  pipeline.rethrow();
}

}  // namespace spent
