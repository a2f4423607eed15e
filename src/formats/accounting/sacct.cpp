#include "formats/accounting/sacct.h"

#include <fmt/core.h>

#include <utility>

#include "base/chunks.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/accounting/sacct_layout.h"
#include "formats/accounting/sacct_rows.h"
#include "formats/accounting/sacct_values.h"
#include "formats/accounting/shared_ledger.h"

namespace spent::formats::accounting {
namespace {

/// Slurm allows a name of 1024 bytes, and a command line is seldom longer than a few.
constexpr std::size_t kLongestBrokenRow = 8192;
constexpr std::size_t kDateSearchBytes = 4 << 20;

std::optional<SacctLayout> layout_at(std::string_view line) {
  auto layout = SacctLayout::of_header(line);
  return layout ? layout : SacctLayout::of_xdmod_row(line);
}

bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text.front()); }

/// What `sacct -n -P` writes. It cannot be read, but deserves a better answer than "unknown format".
bool is_row_without_header(std::string_view line) {
  if (!starts_with_digit(line)) return false;
  take_until(line, '|');
  while (!line.empty()) {
    if (parse_state(take_until(line, '|'))) return true;
  }
  return false;
}

class SacctReader {
 public:
  SacctReader(Reading& reading, DateOrder order) : reading_(reading), order_(order), rows_(reading, order) {}

  SacctRows& rows() { return rows_; }
  /// Whether the next line would be read as a row under this header.
  bool expects_rows_of(const SacctLayout& layout) const {
    return layout_ && broken_row_.empty() && layout_->header() == layout.header();
  }

  void take(std::string_view line, std::uint64_t number) {
    line_ = number;
    if (!trim(line).empty()) take(line);
  }

  /// With the number of the last line, if that has no line end.
  void finish(std::optional<std::uint64_t> unterminated) {
    if (!layout_) refuse(0, "no header line names sacct's columns, as happens with -n");
    if (!broken_row_.empty()) drop_broken_row();
    if (unterminated && last_rejected_ != *unterminated) warn_of_missing_newline(reading_, *unterminated);
  }

 private:
  void take(std::string_view line) {
    if (!broken_row_.empty() && continue_row(line)) return;
    if (!layout_) layout_ = SacctLayout::of_xdmod_row(line);
    if (layout_ && layout_->needs_ruler()) {
      if (!layout_->take_ruler(line)) {
        refuse(line_,
               "spaces divide the columns, perhaps in place of tabs, and no line of dashes says where each "
               "starts");
      }
      return check_columns();
    }
    if (layout_ && layout_->split(line) == SacctLayout::Split::whole && has_job_id()) return add_row(line_);
    // Files that were joined each bring their header, perhaps with other columns.
    if (auto layout = SacctLayout::of_header(line)) {
      layout_ = std::move(layout);
      rows_.start_dump();
      if (!layout_->needs_ruler()) check_columns();
    } else if (!layout_) {
      reject(line_, "expected sacct's header, found " + excerpt(line));
    } else {
      take_odd_line(line);
    }
  }

  void take_odd_line(std::string_view line) {
    const SacctLayout::Split split = layout_->split(line);
    if (split == SacctLayout::Split::continues && !layout_->is_blank_row()) {
      broken_row_ = line;
      broken_row_line_ = line_;
    } else if (split == SacctLayout::Split::continues || !layout_->is_blank_row()) {
      reject(line_, fmt::format("expected a row of {} columns, found {}", layout_->columns(), excerpt(line)));
    }
  }

  /// False if the line is a row in its own right, so that the broken one was simply cut.
  bool continue_row(std::string_view line) {
    if (broken_row_.size() > kLongestBrokenRow ||
        (layout_->split(line) == SacctLayout::Split::whole && has_job_id()) || SacctLayout::of_header(line)) {
      drop_broken_row();
      return false;
    }
    broken_row_.append(1, '\n').append(line);
    const SacctLayout::Split split = layout_->split(broken_row_);
    if (split == SacctLayout::Split::wrong_count) drop_broken_row();
    if (split == SacctLayout::Split::whole && !has_job_id()) {
      drop_broken_row();
    } else if (split == SacctLayout::Split::whole) {
      add_row(broken_row_line_);
      broken_row_.clear();
    }
    return true;
  }

  void drop_broken_row() {
    reject(broken_row_line_, "the row is truncated: " + excerpt(broken_row_));
    broken_row_.clear();
  }

  bool has_job_id() const { return starts_with_digit(layout_->row()[Column::id]); }

  void add_row(std::uint64_t line) {
    for (const Column column : {Column::submit, Column::start, Column::end}) {
      if (order_ != DateOrder::unknown || !needs_date_order(layout_->row()[column])) continue;
      // Without a year it is no date in either order, and the job is billed without one.
      if (!parse_instant(layout_->row()[column], ledger_of(reading_).calendar(), DateOrder::day_first))
        continue;
      reading_.diagnostics.fail(
          line, fmt::format("the date {} could have its day or its month first; save dates as "
                            "2026-03-01 10:00:00, or use sacct's own output",
                            excerpt(layout_->row()[column])));
    }
    for (const Column column : {Column::user, Column::account, Column::partition, Column::name}) {
      if (warned_of_cuts_ || !layout_->row().is_cut(column)) continue;
      reading_.diagnostics.warn(
          line, fmt::format("sacct cut names such as {} short, so some may be confused; run it with -P",
                            excerpt(layout_->row()[column])));
      warned_of_cuts_ = true;
    }
    if (layout_->is_ambiguous() && !std::exchange(warned_of_delimiters_, true)) {
      reading_.diagnostics.warn(
          line,
          fmt::format("a delimiter inside a value could be in either of two columns, so job {} may have the "
                      "wrong account or name; leave columns of free text out, or put a number between them",
                      excerpt(layout_->row()[Column::id])));
    }
    if (std::string problem = rows_.add(layout_->row(), line); !problem.empty())
      reject(line, std::move(problem));
  }

  void check_columns() {
    const SacctLayout& layout = *layout_;
    if (!layout.has(Column::id))
      refuse(line_, "this sacct output has no JobID column, so jobs cannot be told from their steps");
    if (!layout.has(Column::elapsed) && !(layout.has(Column::start) && layout.has(Column::end)) &&
        !(layout.has(Column::core_time) && layout.has(Column::cpus))) {
      refuse(line_, "this sacct output has no Elapsed column, so it does not say how long jobs ran");
    }
    if (!layout.has(Column::cpus) && !layout.has(Column::alloc_tres) && !layout.has(Column::core_time)) {
      reading_.diagnostics.warn(
          line_,
          fmt::format("there is no AllocCPUS column, so core-hours are unknown; run\n  {}", kSacctCommand));
    }
  }

  void reject(std::uint64_t line, std::string problem) {
    last_rejected_ = line;
    reject_line(reading_, line, std::move(problem));
  }

  [[noreturn]] void refuse(std::uint64_t line, std::string_view cause) const {
    reading_.diagnostics.fail(line, fmt::format("{}; run\n  {}", cause, kSacctCommand));
  }

  Reading& reading_;
  DateOrder order_;
  SacctRows rows_;
  std::uint64_t line_ = 0;
  std::optional<SacctLayout> layout_;
  std::string broken_row_;  ///< So far, of a row whose free text holds a line end.
  std::uint64_t broken_row_line_ = 0;
  std::uint64_t last_rejected_ = 0;
  bool warned_of_cuts_ = false;
  bool warned_of_delimiters_ = false;
};

/// Parses the plain rows of a chunk on the guess that the file's first header still holds. Every other line,
/// and all of them where the guess is wrong, goes to the reader in its turn.
class SacctWorker : public ChunkWorker {
 public:
  SacctWorker(SacctReader& reader, std::optional<SacctLayout> layout,
              std::optional<std::uint64_t>& unterminated)
      : reader_(reader),
        layout_(std::move(layout)),
        parser_(reader.rows().new_parser()),
        unterminated_(unterminated) {}

  void parse(std::string_view text) override {
    ends_line_ = text.empty() || text.ends_with('\n');
    lines_.clear();
    parser_.clear();
    while (!text.empty()) {
      const std::string_view rest = text;
      const bool is_plain = layout_ ? layout_->take_plain_row(text) : (take_line(text), false);
      lines_.push_back({rest, is_plain ? parse_row(layout_->row()) : ParsedKind::doubtful});
    }
  }

  void merge(std::uint64_t first_line) override {
    SacctRows& rows = reader_.rows();
    const bool may_hold = layout_ && reader_.expects_rows_of(*layout_);
    bool holds = may_hold;
    for (ParsedJob& job : holds ? std::span(parser_.jobs) : std::span<ParsedJob>()) rows.name(job, parser_);
    ParsedJob* job = parser_.jobs.data();
    ParsedStep* step = parser_.steps.data();
    std::uint64_t number = first_line;
    for (auto [text, kind] : lines_) {
      if (!holds || kind == ParsedKind::doubtful) {
        reader_.take(take_line(text), number);
        holds = may_hold && reader_.expects_rows_of(*layout_);
      } else if (kind == ParsedKind::job) {
        rows.add(*job);
      } else if (kind == ParsedKind::step) {
        rows.add(*step);
      }
      job += kind == ParsedKind::job ? 1 : 0;
      step += kind == ParsedKind::step ? 1 : 0;
      ++number;
    }
    if (!ends_line_) unterminated_ = number - 1;
  }

  std::size_t line_ends(std::string_view /*text*/) const override {
    return lines_.size() - (ends_line_ ? 0 : 1);
  }

 private:
  struct Line {
    std::string_view from_start;
    ParsedKind kind;
  };

  ParsedKind parse_row(const SacctRow& row) {
    return starts_with_digit(row[Column::id]) ? parser_.parse_plain(row) : ParsedKind::doubtful;
  }

  SacctReader& reader_;
  std::optional<SacctLayout> layout_;
  SacctParser parser_;
  std::optional<std::uint64_t>& unterminated_;
  std::vector<Line> lines_;
  bool ends_line_ = true;
};

}  // namespace

bool sniff_sacct(std::string_view head) {
  const std::string_view first = take_line(head);
  auto layout = layout_at(first);
  if (!layout) return is_row_without_header(first);
  if (!layout->needs_ruler()) return true;
  head = head.substr(std::min(head.find_first_not_of("\r\n"), head.size()));
  // Without a ruler the reader refuses, and says why. Prose may name columns too, but not open with the id.
  return (starts_with_digit(head) && trim_left(first).starts_with("JobID")) ||
         layout->take_ruler(take_line(head));
}

void read_sacct(Reading& reading) {
  std::string_view head = reading.input.peek(kDateSearchBytes);
  SacctReader reader(reading, date_order_in(head));
  const std::optional<SacctLayout> layout = layout_at(take_line(head));
  std::optional<std::uint64_t> unterminated;
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<SacctWorker>(reader, layout, unterminated); });
  reader.finish(unterminated);
}

}  // namespace spent::formats::accounting
