#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/head_lines.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/ghc/cost_centres.h"
#include "formats/ghc/ghc.h"
#include "formats/ghc/report_tree.h"

namespace spent::formats::ghc {
namespace {

using profile::Accuracy;
using profile::Metric;

constexpr std::string_view kTitle = "Time and Allocation Profiling Report";
constexpr std::string_view kRetainerTitle = "Retainer Profiling:";

/// "0.40 secs   (1618 ticks @ 1000 us, 4 processors)", or in old versions "(12 ticks @ 20 ms)".
void parse_total_time(std::string_view text, Header& header) {
  header.seconds = parse_local_number(take_word(text));
  take_until(text, '(');
  header.ticks = parse_number(take_word(text));
  take_until(text, '@');
  header.interval = parse_number(take_word(text));
  if (take_word(text).starts_with("ms") && header.interval) *header.interval *= 1000;
  header.processors = parse_number(take_word(text));
}

void parse_header_line(std::string_view line, Header& header) {
  std::string_view value = line;
  const std::string_view name = trim(take_until(value, '='));
  if (contains(line, kTitle)) {
    header.date = trim(line.substr(0, line.find(kTitle)));
  } else if (name == "total time") {
    parse_total_time(value, header);
  } else if (name == "total alloc") {
    header.bytes = parse_number(absl::StrReplaceAll(std::string(take_word(value)), {{",", ""}}));
  } else if (!header.ticks) {
    header.command.append(header.command.empty() ? "" : "\n").append(line);
  }
}

class ReportReader {
 public:
  explicit ReportReader(Reading& reading) : reading_(reading), profile_(reading.contents.add_run()) {}

  void read() {
    read_above_tree();
    if (!layout_) fail("the report is truncated before its first table; copy it again, or rerun the program");
    if (!header_.ticks || !header_.interval || !header_.bytes) {
      fail("expected the total time, with its ticks and interval, and the total alloc above the tables");
    }
    add_metrics();
    if (layout_->is_tree) read_report_tree(reading_, *layout_, header_, profile_);
    if (profile_.tree.size() == 1) use_hot_list_as_tree();
    if (layout_->has_counts) {
      finish_counts();
    } else {
      finish_percentages();
    }
    profile_.info = header_.info();
    profile_.info.emplace_back("hot_list", std::move(hot_list_));
    profile_.how_to_get_lines = "GHC writes them from version 8.0.2, for code built with -prof -fprof-auto.";
    profile_.how_to_get_exact = "Run with +RTS -P for exact ticks and bytes.";
  }

 private:
  [[noreturn]] void fail(std::string_view text) const {
    reading_.diagnostics.fail(reading_.input.first_line(), text);
  }

  void read_above_tree() {
    Input& input = reading_.input;
    if (trim(peek_line(input)).starts_with(kRetainerTitle)) {
      fail("this lists the retainer sets of +RTS -hr and holds no costs; read the run's .hp file, or add -p");
    }
    bool hot_list_ended = false;
    while (!layout_ || !layout_->is_tree) {
      const std::string_view line = peek_line(input);
      if (line.empty()) return;
      const std::string_view text = trim(line);
      const bool whole = line.ends_with('\n');
      if (const auto heading = whole ? parse_heading(line) : std::nullopt) {
        layout_ = heading;
      } else if (text.starts_with("individual") && text.ends_with("inherited")) {
        hot_list_ended = true;
      } else if (!text.empty() && hot_list_ended) {
        // The tree's rows would pass for more of the hot list, and double its figures.
        if (whole) fail("expected the tree's heading, COST CENTRE MODULE …, not " + excerpt(text));
      } else if (!text.empty() && layout_) {
        add_hot_row(line, whole || !layout_->has_counts);
      } else if (!text.empty()) {
        parse_header_line(text, header_);
      }
      input.skip(line.size());
    }
  }

  void add_hot_row(std::string_view line, bool whole) {
    std::string_view rest = line;
    RowNumbers row;
    const auto names =
        whole && take_row_numbers(rest, *layout_, row) ? parse_row_names(rest, *layout_) : std::nullopt;
    if (!names) {
      reading_.diagnostics.damage(reading_.input.first_line(),
                                  "expected a whole row of the hot list, not " + excerpt(trim(line)));
      return;
    }
    const auto count = [&](std::size_t side) {
      return layout_->has_counts ? Value(row.counts[side]) : Value();
    };
    hot_list_.emplace_back(Value::Object{{"name", to_utf8(names->label)},
                                         {"module", to_utf8(names->module)},
                                         {"src", Value::unless_empty(to_utf8(names->src))},
                                         {"time_percent", row.individual[0]},
                                         {"alloc_percent", row.individual[1]},
                                         {"ticks", count(0)},
                                         {"alloc", count(1)}});
    hot_rows_.push_back(
        {add_centre(profile_, names->label, names->module, names->src), row.individual, row.counts});
  }

  void add_metrics() {
    add_exact_metrics(profile_);
    if (layout_->has_counts) return;
    profile_.metrics[kTime] = {"time_percent", std::string(unit::kPercent), profile::Role::time,
                               profile::Adding::sum, Accuracy::rounded};
    profile_.metrics[kAlloc] = {"alloc_percent", std::string(unit::kPercent), profile::Role::allocation,
                                profile::Adding::sum, Accuracy::rounded};
  }

  /// What the hot list leaves out is cost outside any function.
  void use_hot_list_as_tree() {
    if (hot_rows_.empty())
      fail("the report is truncated before its first row; copy it again, or rerun the program");
    reading_.diagnostics.damage(
        0, "the cost-centre tree is missing, so there are only the hot list's self costs");
    profile_.node_numbers.clear();
    const bool counts = layout_->has_counts;
    std::array<double, 2> rest{counts               ? *header_.ticks
                               : *header_.ticks > 0 ? 100
                                                    : 0,
                               counts ? *header_.bytes : 100};
    for (const std::size_t side : {0, 1}) {
      Metric& metric = profile_.metrics[kTime + side];
      if (!counts) metric.stated.total = rest[side];
      for (const HotRow& row : hot_rows_) {
        const double value = counts ? row.counts[side] : row.percentages[side];
        metric.add(profile_.tree.child(profile::kRoot, row.frame), value);
        rest[side] -= value;
      }
      metric.add(profile::kRoot, std::max(rest[side], 0.0));
    }
  }

  void finish_counts() {
    const std::string difference = mismatch(profile_, header_);
    if (!difference.empty())
      reading_.diagnostics.damage(0, "the tree is truncated or damaged: " + difference);
    finish_exact_metrics(profile_, header_);
  }

  /// The hot list's figures were rounded once, so they beat a sum of rounded rows.
  void finish_percentages() {
    for (const std::size_t side : {0, 1}) {
      profile::Stated& stated = profile_.metrics[kTime + side].stated;
      if (!stated.node_totals.empty()) stated.total = stated.node_totals.front();
      for (const HotRow& row : hot_rows_) stated.frame_selves[row.frame] += row.percentages[side];
    }
    const std::size_t samples = add_estimate("samples", unit::kCount, kTime, *header_.ticks);
    profile_.metrics[samples].role = profile::Role::samples;
    const std::size_t time =
        add_estimate("time", unit::kMicroseconds, kTime, *header_.ticks * *header_.interval);
    const std::size_t alloc = add_estimate("alloc", unit::kBytes, kAlloc, *header_.bytes);
    profile_.default_metric = *header_.ticks > 0 ? time : alloc;
  }

  /// A percentage of the header's total.
  std::size_t add_estimate(std::string name, std::string_view unit, MetricIndex percentages, double total) {
    Metric estimate = profile_.metrics[percentages];
    estimate.name = std::move(name);
    estimate.unit = unit;
    estimate.accuracy = Accuracy::estimated;
    estimate.scale(total / 100);
    estimate.stated.total = total;
    profile_.metrics.push_back(std::move(estimate));
    return profile_.metrics.size() - 1;
  }

  struct HotRow {
    profile::FrameId frame;
    std::array<double, 2> percentages;
    std::array<double, 2> counts;
  };

  Reading& reading_;
  profile::Profile& profile_;
  Header header_;
  std::optional<TableLayout> layout_;  ///< Of the table being read.
  Value::Array hot_list_;
  std::vector<HotRow> hot_rows_;
};

}  // namespace

bool sniff_report(std::string_view head) {
  const std::string_view line = take_line(head);
  return contains(line, kTitle) || trim(line).starts_with(kRetainerTitle);
}

void read_report(Reading& reading) { ReportReader(reading).read(); }

}  // namespace spent::formats::ghc
