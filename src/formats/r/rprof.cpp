#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/chunks.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/r/r.h"
#include "formats/r/rprof_line.h"
#include "formats/r/stacks.h"

namespace spent::formats::r {
namespace {

constexpr const char* kCutSample = "this sample is cut inside a name or location, and was dropped";
/// A name that goes on for longer has lost its closing quote.
constexpr int kMostNameLines = 200;
/// Up to 4.2, R adds no frame to a line of this length.
constexpr std::size_t kFullLine = 10'000;
/// A longer line is from a version of R without that limit.
constexpr std::size_t kLineBuffer = 10'500;
/// Microseconds. Linux sends the timer's signal at most once a tick, which is 1 to 10 ms.
constexpr double kLongestTick = 10'000;

class RprofReader {
 public:
  explicit RprofReader(Reading& reading)
      : diagnostics_(reading.diagnostics),
        profile_(reading.contents.add_run()),
        stacks_(profile_, diagnostics_) {
    profile_.add_metric("samples", unit::kCount, profile::Role::samples);
    profile_.default_metric = profile_.add_metric("time", unit::kMicroseconds, profile::Role::time);
    profile_.add_metric("alloc", unit::kBytes, profile::Role::allocation);
    profile_.add_metric("freed", unit::kBytes, profile::Role::other);
    profile_.add_metric("duplicates", unit::kCount, profile::Role::count);
  }

  const Stacks& stacks() const { return stacks_; }

  void add_line(const Line& line, std::uint64_t number) {
    if (open_lines_ > 0) {
      if (open_lines_ <= kMostNameLines && !starts_record(line)) return continue_name(line.text);
      drop_open_sample();
    }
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
  void add_unterminated_line(const Line& line, std::uint64_t number) {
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
    warn_of_low_figures();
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
  void warn_of_low_figures() {
    if (full_lines_ > 0 && longest_line_ <= kLineBuffer) {
      diagnostics_.warn(0,
                        fmt::format("R cut the deepest stacks at 10,000 bytes, in {} of {}, so the totals of "
                                    "the outer functions are too low",
                                    format_count(full_lines_),
                                    count_of(static_cast<double>(profile_.timeline.nodes.size()), "sample")));
    }
    if (shortest_interval_ < kLongestTick && !profile_.timeline.nodes.empty()) {
      diagnostics_.warn(
          0, fmt::format("the interval is {}, but Linux samples at most once a kernel tick (1 to 10 "
                         "ms), so times may be too low, though shares hold; use interval = 0.01",
                         format_quantity(shortest_interval_, unit::kMicroseconds)));
    }
  }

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
    last_ended_in_space_ = false;
    shortest_interval_ = std::min(shortest_interval_, interval_);
    stacks_.start_run();
    ++runs_;
  }

  void add_sample(const Line& line, std::uint64_t number) {
    require_header(number);
    // R ends each location with a space, so without one it has lost digits, unless an editor took them all.
    if (last_ended_in_space_ && open_lines_ == 0 && is_digit(line.last) && is_whole_stack(line.stack.text)) {
      return diagnostics_.damage(number, kCutSample);
    }
    const Stacks::Parsed parsed = stacks_.parse(line.stack, number);
    if (parsed.status != Stacks::Status::whole && restart_after_cut(line.text, number)) return;
    if (parsed.status == Stacks::Status::open_name) {
      if (open_lines_++ == 0) open_sample_ = {std::string(line.text), number};
      return;
    }
    open_lines_ = 0;
    if (parsed.status == Stacks::Status::spliced) {
      return diagnostics_.damage(
          number, "two samples run together here, and were dropped; give each process a file of its own");
    }
    if (parsed.status == Stacks::Status::malformed || line.memory.has_value() != has_memory_) {
      return diagnostics_.damage(number, "expected a sample, not " + excerpt(line.text));
    }
    last_ended_in_space_ = line.last == ' ';
    if (line.text.size() >= kFullLine) ++full_lines_;
    longest_line_ = std::max(longest_line_, line.text.size());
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

  /// Whether a line that follows an open name stands by itself, so that the one before was cut.
  static bool starts_record(const Line& line) {
    if (line.memory || line.text.starts_with("#File ") || parse_run_header(line.text)) return true;
    return is_whole_stack(line.text);
  }

  void continue_name(std::string_view line) {
    auto& [text, first_line] = open_sample_;
    Line joined(text.append("\n").append(line));
    joined.stack = stacks_.seen().find(joined.stack.text);
    add_sample(joined, first_line);
  }

  void drop_open_sample() {
    open_lines_ = 0;
    diagnostics_.damage(open_sample_.second, kCutSample);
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
  double shortest_interval_ = kLongestTick;
  bool last_ended_in_space_ = false;
  double full_lines_ = 0;
  std::size_t longest_line_ = 0;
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
    reader_.stacks().seen().find_all(lines_, &Line::stack);
  }

  void merge(std::uint64_t first_line) override {
    const std::size_t whole = ended_lines();
    for (std::size_t index = 0; index < whole; ++index) {
      reader_.add_line(lines_[index], first_line + index);
    }
    if (unterminated_) reader_.add_unterminated_line(lines_.back(), first_line + whole);
  }

  std::size_t line_ends(std::string_view /*text*/) const override { return ended_lines(); }

 private:
  std::size_t ended_lines() const { return lines_.size() - (unterminated_ ? 1 : 0); }

  RprofReader& reader_;
  std::vector<Line> lines_;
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
