#include <absl/container/flat_hash_map.h>

#include <memory>
#include <vector>

#include "base/chunks.h"
#include "base/lines.h"
#include "base/string_pool.h"
#include "formats/detect.h"
#include "formats/interchange/perf_script/layout.h"
#include "formats/interchange/perf_script/perf_script.h"
#include "formats/interchange/perf_script/records.h"

namespace spent::formats::perf_script {
namespace {

/// Parses lines, which needs nothing but the layout. Putting them together is left to the merge.
class Worker final : public ChunkWorker {
 public:
  Worker(Records& records, Layout layout) : records_(records), layout_(layout) {}

  void parse(std::string_view text) override {
    if (parsed_.size() > kMostLinesKept) {
      indexes_.clear();
      parsed_.clear();
      copies_ = {};
    }
    lines_.clear();
    record_lines_.clear();
    unterminated_ = !text.ends_with('\n');
    while (!text.empty()) lines_.push_back(index_of(take_line(text)));
  }

  void merge(std::uint64_t first_line) override {
    auto record_line = record_lines_.begin();
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      records_.move_to(first_line + at, unterminated_ && at + 1 == lines_.size());
      if (lines_[at] == kRecordLine) {
        records_.add(*record_line++);
      } else {
        records_.add(parsed_[lines_[at]]);
      }
    }
  }

  std::size_t line_ends(std::string_view /*text*/) const override {
    return lines_.size() - (unterminated_ ? 1 : 0);
  }

 private:
  static constexpr std::uint32_t kRecordLine = UINT32_MAX;
  static constexpr std::size_t kMostLinesKept = 1 << 15;

  std::uint32_t index_of(std::string_view line) {
    if (const auto seen = indexes_.find(line); seen != indexes_.end()) return seen->second;
    RecordLine record;
    const LineKind kind = kind_of_line(line, layout_, record);
    if (kind == LineKind::record) {
      record_lines_.push_back(record);
      return kRecordLine;
    }
    const std::uint32_t index = copies_.intern(line);
    const std::string_view copy = copies_[index];
    parsed_.push_back(
        {kind, copy, kind == LineKind::frame ? parse_frame_line(copy).value_or(FrameLine()) : FrameLine()});
    indexes_.emplace(copy, index);
    return index;
  }

  Records& records_;
  Layout layout_;
  StringPool copies_;               ///< Of the lines that are kept from chunk to chunk.
  std::vector<ParsedLine> parsed_;  ///< For each of them.
  absl::flat_hash_map<std::string_view, std::uint32_t, TextHash> indexes_;

  std::vector<std::uint32_t> lines_;  ///< For each line of the chunk, its index or kRecordLine.
  std::vector<RecordLine> record_lines_;
  bool unterminated_ = false;
};

}  // namespace

void read(Reading& reading) {
  const Layout layout = layout_of(reading.input.peek(kHeadBytes));
  Records records(reading.diagnostics, layout);
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<Worker>(records, layout); });
  reading.contents.add_run() = records.finish();
}

}  // namespace spent::formats::perf_script
