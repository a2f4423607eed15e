#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/input.h"

namespace spent {

/// The length of `text` up to and including its last LF; 0 if it has none.
std::size_t whole_lines(std::string_view text);

struct ChunkOptions {
  unsigned threads = 1;
  /// How much of the text is whole records; 0 asks for more. The input's last chunk is not cut.
  std::function<std::size_t(std::string_view)> boundary = whole_lines;
  /// The size of a chunk: small enough to stay in a core's cache beside the reader's tables.
  std::size_t bytes = std::size_t{128} << 10;
  /// Passes on whatever has arrived instead of waiting for a full chunk.
  bool live = false;
  /// False for binary input: line numbers are then neither counted nor given in errors.
  bool has_lines = true;
};

/// Takes one chunk at a time through map_chunks. It keeps its buffers and caches from chunk to chunk.
/// Aligned so that two workers never share a cache line, which would make their threads stall each other.
class alignas(128) ChunkWorker {
 public:
  virtual ~ChunkWorker() = default;
  /// Runs beside other workers, so it touches nothing shared. `text` stays valid through merge(). Only
  /// the input's last chunk can end in the middle of a record.
  virtual void parse(std::string_view text) = 0;
  /// Adds what parse() found to the shared result. Runs alone, in the order of the input, and perhaps on
  /// another thread.
  virtual void merge(std::uint64_t first_line) = 0;
  /// The number of line ends in the text that parse() was given. A worker that has split the text into lines
  /// can override this to save counting them again.
  virtual std::size_t line_ends(std::string_view text) const;
};

/// Cuts the rest of the input into chunks, parses them on several threads and merges them in order.
/// The cuts do not depend on the number of threads. The first exception, in input order, is rethrown.
void map_chunks(Input& input, const ChunkOptions& options,
                const std::function<std::unique_ptr<ChunkWorker>()>& make_worker);

}  // namespace spent
