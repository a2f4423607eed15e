#include "normalise/stream.h"

#include <atomic>

#include "base/chunks.h"
#include "base/decoding.h"
#include "base/scan.h"
#include "normalise/log_source.h"
#include "normalise/signals.h"

namespace spent::normalise {
namespace {

using formats::syslog::kLongestLine;

/// Smaller than a reader's, since a chunk and its JSON, three times as long, share a core's cache.
constexpr std::size_t kChunkBytes = 96 << 10;

/// A line beyond the limit is passed on in pieces, so that no input can make memory grow.
std::size_t lines_or_piece(std::string_view text) {
  const std::size_t whole = whole_lines(text);
  return whole == 0 && text.size() > kLongestLine ? text.size() : whole;
}

/// What the workers of one input share.
struct Progress {
  Delivery& delivery;
  std::atomic<bool> abandoned = false;
  bool inside_long_line = false;
  bool last_line_suspect = false;
};

class LineWorker final : public ChunkWorker {
 public:
  LineWorker(const StreamOptions& options, Progress& progress)
      : batch_(options.protocol, options.fields), progress_(progress) {}

  void parse(std::string_view text) override {
    text_ = text;
    batch_.clear();
    add_lines(text);
  }

  void merge(std::uint64_t /*first_line*/) override {
    try {
      // Only now, in the input's order, is it known that the chunk opened in the middle of a line.
      if (progress_.inside_long_line) redo_as_continuation();
      progress_.inside_long_line = is_piece();
      progress_.delivery.deliver(batch_);
    } catch (...) {
      // Another worker may be waiting for input that never comes.
      progress_.abandoned = true;
      wake();
      throw;
    }
    progress_.last_line_suspect =
        !text_.ends_with('\n') && !is_piece() && batch_.outcomes().back() == Outcome::converted;
  }

 private:
  bool is_piece() const { return text_.size() > kLongestLine && !contains(text_, "\n"); }

  void add_lines(std::string_view text) {
    if (is_piece()) return batch_.pass_on(text);
    while (!text.empty()) {
      // After a stop, a line without its end was cut by us, perhaps inside a number.
      const bool whole = stop_signal() == 0 || contains(text, "\n");
      const std::string_view line = take_until(text, '\n');
      whole ? batch_.add(line) : batch_.refuse(line);
    }
  }

  void redo_as_continuation() {
    std::string_view text = text_;
    batch_.clear();
    if (!is_piece()) batch_.refuse(take_until(text, '\n'));
    add_lines(text);
  }

  Batch batch_;
  Progress& progress_;
  std::string_view text_;
};

}  // namespace

std::vector<Warning> normalise_stream(const std::string& path, const StreamOptions& options,
                                      Delivery& delivery) {
  Progress progress{delivery};
  auto source = std::make_unique<LogSource>(path, [&] {
    if (progress.abandoned) throw Interrupted();  // The failure that came first is the one reported.
    delivery.attend_to_hangup();
  });
  const std::string name = source->name();
  // rsyslog's first message is a message, even if it looks like the start of a compressed file.
  Input input(options.protocol == Protocol::filter ? std::move(source) : verbatim(std::move(source)), name);
  map_chunks(input,
             {.threads = options.threads, .boundary = lines_or_piece, .bytes = kChunkBytes, .live = true},
             [&] { return std::make_unique<LineWorker>(options, progress); });
  if (progress.inside_long_line) {
    Batch end(options.protocol, options.fields);
    end.refuse("");
    delivery.deliver(end);
  }

  if (!input.fault_at_end().empty()) return {{std::string(input.fault_at_end()), name}};
  if (progress.last_line_suspect)
    return {{"the last line has no newline, so its last value may be cut", name}};
  return {};
}

}  // namespace spent::normalise
