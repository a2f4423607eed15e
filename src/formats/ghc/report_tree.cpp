#include "formats/ghc/report_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/chunks.h"
#include "base/id_table.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/ghc/cost_centres.h"

namespace spent::formats::ghc {
namespace {

using profile::FrameId;
using profile::NodeId;

/// Hangs rows under one another by their indent.
class TreeAssembler {
 public:
  TreeAssembler(const TableLayout& layout, const Header& header, Diagnostics& diagnostics,
                profile::Profile& profile)
      : layout_(layout), header_(header), diagnostics_(diagnostics), profile_(profile) {
    profile_.node_numbers.push_back(0);
  }

  profile::Profile& profile() { return profile_; }
  bool stopped() const { return stopped_; }

  /// Whether the row is all that the header's totals still lack, so that its last number is whole.
  bool completes(const RowNumbers& row) const {
    return !layout_.has_counts || bytes_ + row.counts[1] == header_.bytes;
  }

  /// The tree has one root, so a second means that another report has begun.
  bool fits(const RowNames& names) const {
    return open_.empty() || names.label.empty() || names.indent > open_.front().indent;
  }

  void add(const RowNames& names, FrameId frame, const RowNumbers& row, std::uint64_t line) {
    if (unlabelled_) place_unlabelled(names.label.empty() ? std::nullopt : std::optional(names.indent));
    if (const std::string conflict = conflict_of(names, row); !conflict.empty()) {
      // A row that was only pasted twice is no reason to lose the costs that are still to come.
      stopped_ = !layout_.has_counts || bytes_ == header_.bytes;
      return diagnostics_.damage(line, fmt::format("{}; {}", conflict, consequence()));
    }
    has_row_[static_cast<std::uint64_t>(row.number)] = 1;
    bytes_ += row.counts[1];
    if (names.label.empty()) {
      unlabelled_ = {row, frame};
    } else {
      attach(row, frame, names.indent);
    }
  }

  /// When two processes write one file, the tail of the longer report follows the shorter from mid-line.
  void reject(std::string_view line, std::uint64_t number) {
    std::string_view rest = line;
    stopped_ =
        layout_.has_counts ? bytes_ == header_.bytes : parse_local_number(take_last_word(rest)).has_value();
    diagnostics_.damage(number, fmt::format("expected a row of the cost-centre tree, not {}; {}",
                                            excerpt(trim(line)), consequence()));
    // A lost row's children must not pass for those of its elder sibling.
    if (const std::size_t indent = line.size() - trim_left(line).size(); indent > 0 && open_.size() > 1) {
      close_from(std::max(indent, open_[1].indent));
    }
  }

  void finish() { place_unlabelled(std::nullopt); }

 private:
  struct OpenRow {
    std::size_t indent;
    NodeId node;
    /// The percentages of time and allocation that its further children may have, rounding included.
    std::array<double, 2> left;
  };

  /// Each percentage is within this of the truth.
  static constexpr double kRounding = 0.051;

  std::string_view consequence() const {
    return stopped_ ? "stopped there, since the rest may be of another run" : "skipped it";
  }

  /// Why a row cannot belong to this tree; empty if it can. The tail of a longer report in the same file is
  /// known only by this, if it starts at a row.
  std::string conflict_of(const RowNames& names, const RowNumbers& row) {
    if (has_row_[static_cast<std::uint64_t>(row.number)] != 0)
      return fmt::format("stack number {} occurs twice", row.number);
    if (layout_.has_counts) {
      const bool is_beyond = bytes_ == header_.bytes && row.counts[1] > 0;
      return is_beyond ? "this row takes the tree beyond the total alloc" : "";
    }
    if (names.label.empty()) return {};
    close_from(names.indent);
    // Past a jump in the indent stood a runtime centre, whose callees its caller does not inherit.
    if (open_.empty() || open_.back().indent + 1 != names.indent) return {};
    std::array<double, 2>& left = open_.back().left;
    for (const std::size_t side : {0, 1}) left[side] += kRounding - row.inherited[side];
    return std::ranges::min(left) < 0 ? "this row and its siblings have more than their parent" : "";
  }

  void close_from(std::size_t indent) {
    while (!open_.empty() && open_.back().indent >= indent) open_.pop_back();
  }

  void attach(const RowNumbers& row, FrameId frame, std::size_t indent) {
    close_from(indent);
    const NodeId node = profile_.tree.append(open_.empty() ? profile::kRoot : open_.back().node, frame);
    const auto left = [&](std::size_t side) {
      return row.inherited[side] - row.individual[side] + 2 * kRounding;
    };
    open_.push_back({indent, node, {left(0), left(1)}});
    append_to(profile_.node_numbers, row.number);
    profile_.metrics[kEntries].add(node, row.entries);
    for (const std::size_t side : {0, 1}) {
      profile::Metric& metric = profile_.metrics[kTime + side];
      metric.add(node, layout_.has_counts ? row.counts[side] : row.individual[side]);
      if (layout_.has_counts) continue;
      metric.stated.node_totals.resize(node + 1, row.inherited[side]);  // The root takes the first row's.
    }
  }

  /// An empty label hides its row's indent, so the row waits for the next one to tell it.
  void place_unlabelled(std::optional<std::size_t> next_indent) {
    if (!unlabelled_) return;
    const auto [row, frame] = *std::exchange(unlabelled_, std::nullopt);
    const std::size_t shallowest = open_.empty() ? 0 : open_.front().indent + 1;
    const std::size_t deepest = open_.empty() ? 0 : open_.back().indent + 1;
    const bool has_children = row.inherited[0] > row.individual[0] || row.inherited[1] > row.individual[1];
    const std::size_t next = std::max<std::size_t>(next_indent.value_or(deepest + 1), 1);
    attach(row, frame, std::clamp(has_children ? next - 1 : next, shallowest, deepest));
  }

  const TableLayout& layout_;
  const Header& header_;
  Diagnostics& diagnostics_;
  profile::Profile& profile_;
  std::vector<OpenRow> open_;
  std::optional<std::pair<RowNumbers, FrameId>> unlabelled_;
  IdTable has_row_;  ///< For each stack number.
  double bytes_ = 0;
  bool stopped_ = false;
};

class TreeWorker final : public ChunkWorker {
 public:
  TreeWorker(const TableLayout& layout, Diagnostics& diagnostics, TreeAssembler& assembler)
      : layout_(layout), diagnostics_(diagnostics), assembler_(assembler) {}

  void parse(std::string_view text) override {
    lines_.clear();
    unterminated_ = !text.ends_with('\n');
    while (!text.empty()) {
      Line& line = lines_.emplace_back(Line{take_line(text)});
      std::string_view rest = line.text;
      if (!take_row_numbers(rest, layout_, line.numbers)) continue;
      const std::uint32_t known = seen_.intern(rest);
      if (known == starts_.size()) starts_.push_back({parse_row_names(seen_[known], layout_)});
      if (starts_[known].names) line.start = &starts_[known];
    }
  }

  void merge(std::uint64_t first_line) override {
    for (std::size_t index = 0; index < lines_.size() && !assembler_.stopped(); ++index) {
      const auto& [text, numbers, start] = lines_[index];
      if (start == nullptr && trim(text).empty()) continue;
      if (unterminated_ && index + 1 == lines_.size() &&
          (start == nullptr || !assembler_.completes(numbers))) {
        diagnostics_.damage(first_line + index, "the file is truncated in this row, which was dropped");
      } else if (start != nullptr && assembler_.fits(*start->names)) {
        const RowNames& names = *start->names;
        if (!start->frame.valid())
          start->frame = add_centre(assembler_.profile(), names.label, names.module, names.src);
        assembler_.add(names, start->frame, numbers, first_line + index);
      } else {
        assembler_.reject(text, first_line + index);
      }
    }
    // The text of a file whose rows all differ is not worth keeping.
    if (constexpr std::size_t kMostSeen = 20'000; seen_.size() > kMostSeen) {
      seen_ = StringPool();
      starts_.clear();
    }
  }

 private:
  /// What stands before a row's numbers. It recurs, so it is parsed only the first time.
  struct RowStart {
    std::optional<RowNames> names;
    FrameId frame;
  };
  struct Line {
    std::string_view text;
    RowNumbers numbers;
    RowStart* start = nullptr;  ///< Null if the line is no row.
  };

  const TableLayout& layout_;
  Diagnostics& diagnostics_;
  TreeAssembler& assembler_;
  std::vector<Line> lines_;
  bool unterminated_ = false;
  StringPool seen_;
  std::deque<RowStart> starts_;
};

}  // namespace

void read_report_tree(Reading& reading, const TableLayout& layout, const Header& header,
                      profile::Profile& profile) {
  TreeAssembler assembler(layout, header, reading.diagnostics, profile);
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<TreeWorker>(layout, reading.diagnostics, assembler); });
  assembler.finish();
}

}  // namespace spent::formats::ghc
