#include <memory>
#include <vector>

#include "base/byte_search.h"
#include "base/chunks.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/shared_pool.h"
#include "formats/detect.h"
#include "formats/interchange/perf_script/layout.h"
#include "formats/interchange/perf_script/perf_script.h"
#include "formats/interchange/perf_script/records.h"

// Whole stacks seldom recur, since their leaves differ in their addresses. But single frames do, and so do
// all the callers of a leaf together. Both are known by their bytes, and parsed only the first time.
namespace spent::formats::perf_script {
namespace {

/// Past this, new callers are read frame by frame each time; past twice this, new frames are parsed each
/// time.
constexpr std::size_t kMostBytesSeen = 64 * limits::kMiB;

/// The first line with its end, and the line below it if that is indented as a source line is.
std::string_view take_frame(std::string_view& text) {
  const std::string_view whole = text;
  take_line(text);
  if (text.starts_with("  ")) take_line(text);
  return whole.substr(0, whole.size() - text.size());
}

/// Cuts a chunk into pieces and looks them up. Putting them together is left to the merge.
class Worker final : public ChunkWorker {
 public:
  Worker(Records& records, SharedPool& seen, Layout layout)
      : records_(records), seen_(seen), layout_(layout) {}

  void parse(std::string_view text) override {
    pieces_.clear();
    record_lines_.clear();
    line_ends_ = count_newlines(text);
    bool has_empty_line = true;
    while (!text.empty()) {
      if (!text.starts_with('\t')) {
        add_line(text);
        continue;
      }
      pieces_.push_back({Piece::frame, {take_frame(text)}});
      if (!has_empty_line || !text.starts_with('\t')) continue;
      const std::size_t end = find_twice(text, '\n');
      has_empty_line = end < text.size();
      if (!has_empty_line) continue;
      pieces_.push_back({Piece::callers, {text.substr(0, end + 1)}});
      text.remove_prefix(end + 1);
    }
    seen_.find_all(pieces_, &Piece::lookup);
  }

  void merge(std::uint64_t first_line) override {
    line_ = first_line;
    auto record_line = record_lines_.begin();
    for (const auto& [kind, lookup, line] : pieces_) {
      if (kind == Piece::record_line) {
        records_.move_to(line_++, !line.ends_with('\n'));
        records_.add(*record_line++);
      } else if (kind == Piece::other_line) {
        merge_lines(line);
      } else {
        merge_frames(lookup, kind);
      }
    }
  }

  std::size_t line_ends(std::string_view /*text*/) const override { return line_ends_; }

 private:
  struct Piece {
    enum Kind : std::uint8_t { record_line, other_line, frame, callers } kind;
    // It has one of these two, with the line ends.
    SharedPool::Lookup lookup;
    std::string_view line;
  };

  void add_line(std::string_view& text) {
    const std::string_view whole = text;
    RecordLine record;
    const bool is_record = kind_of_line(take_line(text), layout_, record) == LineKind::record;
    if (is_record) record_lines_.push_back(record);
    pieces_.push_back({is_record ? Piece::record_line : Piece::other_line,
                       {},
                       whole.substr(0, whole.size() - text.size())});
  }

  // The next three tell whether the text was nothing but frames of an open record, and their source lines.

  bool merge_frames(const SharedPool::Lookup& lookup, Piece::Kind kind) {
    records_.move_to(line_, false);
    if (const std::size_t lines = lookup.number ? records_.add_known(*lookup.number) : 0) {
      line_ += lines;
      return true;
    }
    const std::uint64_t first_line = line_;
    const std::size_t first_frame = records_.frames_added();
    const bool plain = kind == Piece::callers ? merge_callers(lookup.text) : merge_lines(lookup.text);
    if (plain && seen_.bytes() < (kind == Piece::callers ? 1 : 2) * kMostBytesSeen)
      records_.keep(seen_.add(lookup), records_.frames_added() - first_frame, line_ - first_line);
    return plain;
  }

  bool merge_callers(std::string_view text) {
    bool plain = true;
    while (!text.empty()) plain &= merge_frames(seen_.find(take_frame(text)), Piece::frame);
    return plain;
  }

  bool merge_lines(std::string_view text) {
    bool plain = text.ends_with('\n');
    for (LineKind expected = LineKind::frame; !text.empty(); expected = LineKind::source) {
      const bool unterminated = text.find('\n') == std::string_view::npos;
      const std::string_view line = take_line(text);
      RecordLine record;
      const LineKind kind = kind_of_line(line, layout_, record);
      records_.move_to(line_++, unterminated);
      if (kind == LineKind::record) {
        records_.add(record);
      } else {
        records_.add(kind, line);
      }
      plain &= kind == expected && records_.is_open();
    }
    return plain;
  }

  Records& records_;
  SharedPool& seen_;
  Layout layout_;
  std::vector<Piece> pieces_;
  std::vector<RecordLine> record_lines_;
  std::size_t line_ends_ = 0;
  std::uint64_t line_ = 0;  ///< The next to be merged.
};

}  // namespace

void read(Reading& reading) {
  const Layout layout = layout_of(reading.input.peek(kHeadBytes));
  Records records(reading.diagnostics, layout);
  SharedPool seen;
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<Worker>(records, seen, layout); });
  reading.contents.add_run() = records.finish();
}

}  // namespace spent::formats::perf_script
