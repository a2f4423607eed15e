#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/chunks.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/r/r.h"
#include "formats/r/stacks.h"

namespace spent::formats::r {
namespace {

constexpr std::string_view kInterval = "sample.interval=";
/// A name that goes on for longer has lost its closing quote.
constexpr int kMostNameLines = 200;

struct RunHeader {
  bool memory = false;
  bool gc = false;
  bool lines = false;
  std::string_view interval;
};

std::optional<RunHeader> parse_run_header(std::string_view line) {
  line = trim(line);
  RunHeader header;
  header.memory = take_prefix(line, "memory profiling: ");
  header.gc = take_prefix(line, "GC profiling: ");
  header.lines = take_prefix(line, "line profiling: ");
  if (!take_prefix(line, kInterval)) return std::nullopt;
  header.interval = line;
  return header;
}

struct Memory {
  double level;  ///< Bytes in vectors.
  double duplicates;
};

/// ":small:large:nodes:dups:", where the vector heaps count cells of 8 bytes.
[[gnu::always_inline]] inline std::optional<Memory> take_memory(std::string_view& text) {
  std::string_view rest = text;
  std::array<double, 4> fields{};
  for (double& field : fields) {
    const Digits digits = take_prefix(rest, ":") ? leading_digits(rest) : Digits();
    if (!digits.fit()) return std::nullopt;
    rest.remove_prefix(digits.count);
    field = static_cast<double>(digits.value);
  }
  if (!take_prefix(rest, ":")) return std::nullopt;
  text = rest;
  return Memory{8 * (fields[0] + fields[1]), fields[3]};
}

/// What can be told of a line without the lines before it.
struct CutLine {
  explicit CutLine(std::string_view line) : text(line), memory(take_memory(line)), stack(line) {}

  std::string_view text;
  std::optional<Memory> memory;
  StackText stack;
};

class RprofReader {
 public:
  explicit RprofReader(Reading& reading)
      : diagnostics_(reading.diagnostics),
        profile_(reading.contents.add_run()),
        stacks_(profile_, diagnostics_) {
    profile_.sample_metric = profile_.add_metric("samples", unit::kCount);
    profile_.default_metric = profile_.add_metric("time", unit::kMicroseconds);
    profile_.add_metric("alloc", unit::kBytes);
    profile_.add_metric("freed", unit::kBytes);
    profile_.add_metric("duplicates", unit::kCount);
  }

  void expect(const CutLine& line) const { stacks_.expect(line.stack); }

  void add_line(const CutLine& line, std::uint64_t number) {
    if (open_lines_ > 0) return continue_name(line.text, number);
    if (line.memory || line.stack.text.starts_with('"')) return add_sample(line, number);
    std::string_view text = line.stack.text;
    if (text.empty()) return;
    if (const auto header = parse_run_header(text)) return start_run(*header, number);
    if (take_prefix(text, "#File ")) {
      if (const auto file = take_integer<std::uint32_t>(text); file && take_prefix(text, ":")) {
        take_prefix(text, " ");
        return stacks_.declare_file(*file, text);
      }
    }
    add_sample(line, number);
  }

  /// R ends every sample with a line end, and a cut one has lost its outermost frames.
  void add_unterminated_line(const CutLine& line, std::uint64_t number) {
    if (runs_ == 0 || trim(line.text).empty()) return add_line(line, number);
    open_lines_ = 0;
    diagnostics_.damage(number, "the file is truncated in this sample, which was dropped");
  }

  void finish() {
    require_header(0);
    if (open_lines_ > 0) drop_open_sample();
    if (profile_.timeline.nodes.empty()) {
      diagnostics_.warn(
          0,
          "there are no samples: the code ended before the first; run it for longer, or lower the interval");
    }
    if (!any_.memory) profile_.metrics.resize(2);
    add_up_samples();
    profile_.info = {{"interval", same_interval_ ? Value(interval_) : Value()},
                     {"appended_runs", runs_},
                     {"memory_profiling", any_.memory},
                     {"gc_profiling", any_.gc},
                     {"line_profiling", any_.lines}};
    profile_.lines_include_unplaced_callees = true;
    profile_.how_to_get_lines =
        "Load the code with source(keep.source = TRUE) and call Rprof(line.profiling = TRUE), or use spent "
        "record.";
  }

 private:
  /// Metric by metric, now that the tree has its size, since this reader's serial part is its bottleneck.
  void add_up_samples() {
    const std::vector<profile::NodeId>& nodes = profile_.timeline.nodes;
    for (profile::Metric& metric : profile_.metrics) {
      metric.self.resize(profile_.tree.size());
      for (std::size_t sample = 0; sample < nodes.size(); ++sample)
        metric.self[nodes[sample]] += metric.per_sample[sample];
    }
  }

  void require_header(std::uint64_t number) const {
    if (runs_ == 0) diagnostics_.fail(number, "expected Rprof's header, which ends in \"sample.interval=N\"");
  }

  void start_run(const RunHeader& header, std::uint64_t number) {
    const auto interval = parse_integer(header.interval);
    if (!interval) {
      diagnostics_.fail(
          number, fmt::format("the sampling interval should be a number of microseconds, not {}; record "
                              "the profile again",
                              excerpt(header.interval)));
    }
    same_interval_ = same_interval_ && (runs_ == 0 || static_cast<double>(*interval) == interval_);
    interval_ = static_cast<double>(*interval);
    has_memory_ = header.memory;
    any_ = {any_.memory || header.memory, any_.gc || header.gc, any_.lines || header.lines};
    profile::Timeline& timeline = profile_.timeline;
    while (any_.memory && timeline.heap_levels.size() < timeline.nodes.size())
      timeline.heap_levels.push_back(NAN);
    level_.reset();
    stacks_.start_run();
    ++runs_;
  }

  void add_sample(const CutLine& line, std::uint64_t number) {
    require_header(number);
    const Stacks::Parsed parsed = stacks_.parse(line.stack, number);
    if (parsed.status != Stacks::Status::whole && restart_after_cut(line.text, number)) return;
    if (parsed.status == Stacks::Status::open_name) {
      if (open_lines_++ == 0) open_sample_ = {std::string(line.text), number};
      return;
    }
    open_lines_ = 0;
    if (parsed.status == Stacks::Status::malformed || line.memory.has_value() != has_memory_) {
      return diagnostics_.damage(number, "expected a sample, not " + excerpt(line.text));
    }
    const Memory memory = line.memory.value_or(Memory{0, 0});
    const double change = memory.level - level_.value_or(memory.level);
    level_ = memory.level;
    append_to(profile_.timeline.nodes, parsed.node);
    const std::array values{1.0, interval_, std::max(0.0, change), std::max(0.0, -change), memory.duplicates};
    for (std::size_t metric = 0; metric < values.size(); ++metric)
      profile_.metrics[metric].per_sample.push_back(values[metric]);
    if (any_.memory) profile_.timeline.heap_levels.push_back(has_memory_ ? memory.level : NAN);
  }

  /// A run appended to that of a killed process starts in the middle of a line.
  bool restart_after_cut(std::string_view line, std::uint64_t number) {
    if (!contains(line, kInterval)) return false;
    constexpr std::size_t kLongestHeader = 100;
    for (line.remove_prefix(line.size() - std::min(line.size(), kLongestHeader)); !line.empty();
         line.remove_prefix(1)) {
      if (const auto header = parse_run_header(line); header && parse_integer(header->interval)) {
        diagnostics_.damage(number, "a run is truncated in this sample, which was dropped");
        open_lines_ = 0;
        start_run(*header, number);
        return true;
      }
    }
    return false;
  }

  void continue_name(std::string_view line, std::uint64_t number) {
    if (open_lines_ > kMostNameLines) {
      drop_open_sample();
      return add_line(CutLine(line), number);
    }
    auto& [text, first_line] = open_sample_;
    add_sample(CutLine(text.append("\n").append(line)), first_line);
  }

  void drop_open_sample() {
    open_lines_ = 0;
    diagnostics_.damage(open_sample_.second, "a name in this sample has no closing quote, so it was dropped");
  }

  Diagnostics& diagnostics_;
  profile::Profile& profile_;
  Stacks stacks_;
  int runs_ = 0;
  RunHeader any_;  ///< The flags of all runs.
  bool same_interval_ = true;
  double interval_ = 0;
  bool has_memory_ = false;
  std::optional<double> level_;
  /// A sample whose line ended inside a name, and its line number.
  std::pair<std::string, std::uint64_t> open_sample_;
  int open_lines_ = 0;
};

class RprofWorker final : public ChunkWorker {
 public:
  explicit RprofWorker(RprofReader& reader) : reader_(reader) {}

  void parse(std::string_view text) override {
    lines_.clear();
    unterminated_ = !text.ends_with('\n');
    while (!text.empty()) lines_.emplace_back(take_line(text));
  }

  void merge(std::uint64_t first_line) override {
    const std::size_t whole = ended_lines();
    for (std::size_t index = 0; index < whole; ++index) {
      if (constexpr std::size_t kAhead = 6; index + kAhead < whole) reader_.expect(lines_[index + kAhead]);
      reader_.add_line(lines_[index], first_line + index);
    }
    if (unterminated_) reader_.add_unterminated_line(lines_.back(), first_line + whole);
  }

  std::size_t line_ends(std::string_view /*text*/) const override { return ended_lines(); }

 private:
  std::size_t ended_lines() const { return lines_.size() - (unterminated_ ? 1 : 0); }

  RprofReader& reader_;
  std::vector<CutLine> lines_;
  bool unterminated_ = false;
};

}  // namespace

bool sniff_rprof(std::string_view head) { return parse_run_header(take_line(head)).has_value(); }

void read_rprof(Reading& reading) {
  RprofReader reader(reading);
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<RprofWorker>(reader); });
  reader.finish();
}

}  // namespace spent::formats::r
