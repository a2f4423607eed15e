#include "base/chunks.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <exception>
#include <mutex>
#include <vector>

#include "base/limits.h"
#include "base/lines.h"
#include "base/threads.h"

namespace spent {
namespace {

struct Chunk {
  enum class Stage : std::uint8_t { idle, parsing, parsed };

  std::unique_ptr<ChunkWorker> worker;
  std::string buffer;
  std::string_view text;
  bool too_long = false;
  std::exception_ptr failure;
  Stage stage = Stage::idle;
};

/// A thread has a second chunk to go on with while its first waits to be merged.
using Lane = std::array<Chunk, 2>;

/// No thread waits for its turn to merge: whichever finds the oldest chunk parsed merges all that are
/// ready. If merging is slower than parsing, one thread thus does it all, with the tables in its cache.
class ChunkPipeline {
 public:
  ChunkPipeline(Input& input, const ChunkOptions& options) : input_(input), options_(options) {}

  /// Reads and parses one chunk, and merges what can be; false when there is none left.
  bool step(Lane& lane) {
    Chunk& chunk = idle_chunk(lane);
    std::unique_lock reading(read_mutex_);
    if (ended_) return false;
    enqueue(chunk);
    try {
      chunk.text = read_chunk(chunk.buffer, chunk.too_long);
      reading.unlock();
      if (!chunk.text.empty()) chunk.worker->parse(chunk.text);
    } catch (...) {
      chunk.failure = std::current_exception();
      ended_ = true;
    }
    if (reading.owns_lock()) reading.unlock();
    hand_in(chunk);
    return !ended_;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  Chunk& idle_chunk(Lane& lane) {
    const auto find = [&] {
      return std::ranges::find_if(lane, [](const Chunk& chunk) { return chunk.stage == Chunk::Stage::idle; });
    };
    std::unique_lock queueing(queue_mutex_);
    merged_.wait(queueing, [&] { return find() != lane.end(); });
    return *find();
  }

  void enqueue(Chunk& chunk) {
    const std::lock_guard queueing(queue_mutex_);
    queue_.push_back(&chunk);
    chunk.stage = Chunk::Stage::parsing;
  }

  void hand_in(Chunk& chunk) {
    std::unique_lock queueing(queue_mutex_);
    chunk.stage = Chunk::Stage::parsed;
    // An older chunk is still being parsed or merged, by a thread that will come to this one.
    if (queue_.front() != &chunk) return;
    while (!queue_.empty() && queue_.front()->stage == Chunk::Stage::parsed) {
      Chunk& oldest = *queue_.front();
      queueing.unlock();
      if (!error_) merge(oldest);
      queueing.lock();
      oldest.stage = Chunk::Stage::idle;
      queue_.pop_front();
      merged_.notify_all();
    }
  }

  void merge(const Chunk& chunk) {
    try {
      if (chunk.failure) std::rethrow_exception(chunk.failure);
      if (chunk.too_long) refuse_long_line(input_, line_);
      if (chunk.text.empty()) return;
      const std::uint64_t first_line = line_;
      if (options_.has_lines) line_ += chunk.worker->line_ends(chunk.text);
      chunk.worker->merge(first_line);
    } catch (...) {
      error_ = std::current_exception();
      ended_ = true;
    }
  }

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

  std::mutex queue_mutex_;    ///< Also guards each chunk's stage.
  std::deque<Chunk*> queue_;  ///< Read and not yet merged, oldest first.
  std::condition_variable merged_;

  // Only the thread that is merging touches these.
  std::uint64_t line_ = options_.has_lines ? input_.first_line() : 0;
  std::exception_ptr error_;
};

}  // namespace

std::size_t ChunkWorker::line_ends(std::string_view text) const { return count_newlines(text); }

std::size_t whole_lines(std::string_view text) {
  const void* last = text.empty() ? nullptr : memrchr(text.data(), '\n', text.size());
  return last == nullptr ? 0 : static_cast<std::size_t>(static_cast<const char*>(last) - text.data()) + 1;
}

void map_chunks(Input& input, const ChunkOptions& options,
                const std::function<std::unique_ptr<ChunkWorker>()>& make_worker) {
  // Reading and merging are serial, so more threads than this would only wait.
  constexpr unsigned kUsefulThreads = 16;
  ChunkPipeline pipeline(input, options);
  std::vector<Lane> lanes(std::clamp(options.threads, 1U, kUsefulThreads));
  lanes.front().front().worker = make_worker();
  // The first chunk goes alone: a small file needs no thread.
  if (pipeline.step(lanes.front())) {
    // All are made before any runs, so that making one may read what merging changes.
    for (Lane& lane : lanes) {
      for (Chunk& chunk : lane) {
        if (!chunk.worker) chunk.worker = make_worker();
      }
    }
    in_parallel(lanes.size(), options.threads, [&](std::size_t lane) {
      while (pipeline.step(lanes[lane])) {
      }
    });
  }
  pipeline.rethrow();
}

}  // namespace spent
