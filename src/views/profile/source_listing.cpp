#include "views/profile/source_listing.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/heat.h"
#include "profile/own_lines.h"
#include "profile/prices.h"
#include "views/profile/columns.h"
#include "views/profile/line_extents.h"

namespace spent::views {
namespace {

using profile::FileId;
using profile::Piece;
using profile::Row;

constexpr std::uint32_t kContextLines = 2;
constexpr std::size_t kLongestStatement = 20;  ///< In lines.
constexpr std::size_t kBarWidth = 6;

Style heat_style(double fraction) {
  return fraction >= 0.5   ? Style::bad
         : fraction >= 0.1 ? Style::warning
         : fraction > 0    ? Style::good
                           : Style::plain;
}

/// Code with its tabs expanded; `column` is where it starts, and then where it ends.
std::string expand_tabs(std::string_view code, std::size_t& column) {
  constexpr std::size_t kTab = 8;
  std::string shown;
  while (!code.empty()) {
    const bool tabbed = contains(code, "\t");
    const std::string part = visible(take_until(code, '\t'));
    column += display_width(part);
    const std::size_t padding = tabbed ? kTab - column % kTab : 0;
    shown.append(part).append(padding, ' ');
    column += padding;
  }
  return shown;
}

constexpr std::size_t kPriceWidth = 11;

/// The price metrics that the profile has, each with its heading.
std::vector<std::pair<const profile::Metric*, std::string>> prices_of(const profile::Profile& profile) {
  const profile::Metric* hours = profile.find_metric(profile::kCoreHoursMetric);
  const profile::Metric* cost = profile.find_metric(profile::kCostMetric);
  if (hours == nullptr) return {};
  if (cost == nullptr) return {{hours, "core-hours"}};
  return {{hours, "core-hours"}, {cost, "cost"}};
}

class Listing {
 public:
  Listing(Output& out, const Terminal& terminal, const profile::Profile& profile,
          const profile::Metric& metric)
      : out_(out),
        terminal_(terminal),
        profile_(profile),
        metric_(metric),
        total_(metric.total()),
        range_ends_(range_ends(profile.symbols)) {
    for (const Row& row : top_rows(profile, metric, profile::Grouping::line, profile::Order::total)) {
      costs_[row.file][row.line] = row;
      estimated_ = estimated_ || row.estimated;
    }
    for (const auto& [price, heading] : prices_of(profile)) {
      price_headings_ += fmt::format("{:>{}}", heading, kPriceWidth);
      for (const Row& row : top_rows(profile, *price, profile::Grouping::line, profile::Order::self)) {
        if (row.self == 0) continue;
        costs_[row.file].try_emplace(row.line);  // It is listed even if it has none of the metric shown.
        prices_[{row.file, row.line}] +=
            fmt::format("{:>{}}", format_quantity(row.self, price->unit), kPriceWidth);
      }
    }
    if (terminal.colour && std::ranges::any_of(profile.symbols.ranges(), &profile::Range::has_columns)) {
      pieces_ = heat_pieces(profile, metric);
    }
  }

  void print_file(FileId file, const std::optional<SourceFile>& source, SourceMiss miss, bool whole) {
    const std::vector<std::string_view> lines = source_lines(source);
    const std::map<std::uint32_t, Row>& costs = costs_[file];
    const std::string_view name = profile_.symbols[file].empty() ? "(console)" : profile_.symbols[file];
    if (std::exchange(started_, true)) out_.put('\n');
    print_heading(out_, terminal_, name, metric_.heading(), {});
    if (!source) print_note(out_, terminal_, explain(miss, profile_.symbols[file]) + ".");
    out_.print("{}\n", terminal_.paint(Style::dim,
                                       fmt::format("{}{} {:>6} {:{}} {:>5}", price_headings_,
                                                   figures("self", "total"), "%", "", kBarWidth, "line")));

    std::size_t next = 1;
    const auto print_through = [&](std::size_t first, std::size_t last) {
      if (first == next + 1 && next <= lines.size())
        first = next;  // The mark of a gap would take as much room.
      if (first > next && next > 1 && source)
        out_.print("{}\n", terminal_.paint(Style::dim, fmt::format("{:>{}}", "⋮",
                                                                   price_headings_.size() +
                                                                       figures("", "").size() + 20)));
      for (next = std::max(next, first); next <= last; ++next) print_line(file, next, lines);
    };
    const LineExtents extents(range_ends_, profile_.symbols, file, lines);
    if (whole) print_through(1, lines.size());
    for (const auto& [line, row] : costs) {
      const std::size_t context = line <= lines.size() ? kContextLines : 0;
      const std::size_t end = extents.last_line(line);
      const std::size_t last = std::clamp(end, line + context, line + kLongestStatement);
      print_through(line - std::min<std::size_t>(context, line - 1),
                    std::max<std::size_t>(line, std::min(last, lines.size())));
      if (const auto later = costs.upper_bound(line);
          next <= end && end > line && (later == costs.end() || later->first > end))
        print_note(out_, terminal_, fmt::format("The code of line {} continues to line {}.", line, end));
    }
    if (source && !costs.empty() && costs.rbegin()->first > lines.size()) {
      print_note(out_, terminal_, "The profile names lines past the end of this file: it has changed since.");
    }
  }

  void finish() {
    if (estimated_) print_estimate_note(out_, terminal_);
  }

 private:
  std::string figures(std::string_view self, std::string_view total) const {
    const int width = estimated_ ? 10 : 9;
    return fmt::format("{:>{}} {:>{}}", self, width, total, width);
  }

  void print_line(FileId file, std::size_t number, const std::vector<std::string_view>& lines) {
    const auto cost = costs_[file].find(static_cast<std::uint32_t>(number));
    const Row row = cost == costs_[file].end() ? Row() : cost->second;
    const auto figure = [&](double value, bool estimated) {
      return value == 0 ? "" : estimate_mark(estimated) + format_quantity(value, metric_.unit);
    };
    const double fraction = share(row.total, total_);
    const auto price = prices_.find({file, number});
    const std::string gutter =
        fmt::format("{:{}}{} {:>6} ", price == prices_.end() ? "" : price->second, price_headings_.size(),
                    figures(figure(row.self, row.self_estimated), figure(row.total, row.estimated)),
                    row.total == 0 ? "" : format_quantity(fraction, unit::kFraction));
    const std::string numbered = fmt::format(" {:>5} ", number);
    const std::size_t used = display_width(gutter) + kBarWidth + numbered.size();
    const std::string code = number <= lines.size() && used < terminal_.width
                                 ? shaded(file, number, lines[number - 1], terminal_.width - used, row)
                                 : "";
    out_.print("{}\n", trim_right(gutter + terminal_.paint(heat_style(fraction), bar(fraction, kBarWidth)) +
                                  terminal_.paint(Style::dim, numbered) + code));
  }

  /// The line within `room` columns, with the characters of each piece in the colour of its heat.
  std::string shaded(FileId file, std::size_t number, std::string_view line, std::size_t room,
                     const Row& row) const {
    std::string shown;
    std::size_t column = 0;
    std::size_t done = 0;
    const auto paint_up_to = [&](std::size_t end, Style style) {
      if (end <= done || column >= room) return;
      const std::size_t left = room - column;
      shown += terminal_.paint(style, elide_end(expand_tabs(line.substr(done, end - done), column), left));
      done = end;
    };
    const auto ends_above = [&](const Piece& piece) {
      return std::pair<std::size_t, std::size_t>(piece.range.file, piece.range.end_line) <
             std::pair<std::size_t, std::size_t>(file, number);
    };
    for (auto piece = std::ranges::partition_point(pieces_, ends_above);
         piece != pieces_.end() && piece->range.file == file && piece->range.line <= number && column < room;
         ++piece) {
      const profile::Range& range = piece->range;
      paint_up_to(range.line < number ? 0 : offset_of_column(line, range.column, profile_.column_unit),
                  Style::plain);
      paint_up_to(range.end_line > number ? line.size()
                                          : offset_of_column(line, range.end_column, profile_.column_unit),
                  heat_style(share(piece->total, total_)));
    }
    paint_up_to(line.size(), pieces_.empty() && row.total == 0 ? Style::dim : Style::plain);
    return shown;
  }

  Output& out_;
  const Terminal& terminal_;
  const profile::Profile& profile_;
  const profile::Metric& metric_;
  double total_;
  RangeEnds range_ends_;
  std::map<std::size_t, std::map<std::uint32_t, Row>> costs_;  ///< By file and line.
  std::string price_headings_;
  std::map<std::pair<std::size_t, std::size_t>, std::string> prices_;  ///< The cells, by file and line.
  std::vector<Piece> pieces_;
  bool estimated_ = false;
  bool started_ = false;
};

/// The user's files by their costliest line, and then the others by their self cost.
std::vector<FileId> files_in_order(const profile::Profile& profile, const profile::Metric& metric,
                                   const std::vector<Row>& own) {
  std::vector<FileId> files;
  std::vector<bool> listed(profile.symbols.files().size());
  const auto add = [&](const Row& row) {
    if (!listed[row.file]) files.push_back(row.file);
    listed[row.file] = true;
  };
  std::ranges::for_each(own, add);
  std::ranges::for_each(top_rows(profile, metric, profile::Grouping::file, profile::Order::self), add);
  std::ranges::stable_partition(files, [&](FileId file) { return !profile.symbols.is_library(file); });
  return files;
}

void print_costliest(Output& out, const Terminal& terminal, const profile::Profile& profile,
                     const profile::Metric& metric, const Row& line) {
  // A rounded file states its functions' self costs better than its nodes add up to them.
  if (!metric.stated.frame_selves.empty()) return;
  print_note(
      out, terminal,
      fmt::format("The costliest line of your code is {}: {}{} ({}), with the libraries that it calls.",
                  label(profile, line), estimate_mark(line.self_estimated),
                  format_quantity(line.self, metric.unit),
                  format_quantity(share(line.self, metric.total()), unit::kFraction)));
  out.put('\n');
}

void print_left_out(Output& out, const Terminal& terminal, const std::vector<std::string_view>& files) {
  if (files.empty()) return;
  out.put('\n');
  print_note(out, terminal,
             fmt::format("Left out: {} of libraries, with no source here, such as {}.",
                         count_of(static_cast<double>(files.size()), "file"), files.front()));
}

using SharedPieces = std::shared_ptr<const std::vector<Piece>>;

SharedPieces pieces_in(const profile::Profile& profile, const profile::Metric& metric, FileId only) {
  std::vector<Piece> pieces = heat_pieces(profile, metric);
  std::erase_if(pieces, [&](const Piece& piece) { return only.valid() && piece.range.file != only; });
  return std::make_shared<std::vector<Piece>>(std::move(pieces));
}

/// Every metric is cut into the same pieces, so the rows line up.
void add_piece_prices(TableBuilder& table, const profile::Profile& profile, FileId only) {
  const auto prices = prices_of(profile);
  for (const auto& [price, heading] : prices) {
    const SharedPieces pieces = pieces_in(profile, *price, only);
    table.add({.key = price->name, .heading = heading, .unit = price->unit},
              [pieces](std::size_t row) { return (*pieces)[row].self; });
    table.add({.key = "total_" + price->name}, [pieces](std::size_t row) { return (*pieces)[row].total; });
  }
  if (prices.size() != 1) return;
  for (const char* unknown : {"cost", "total_cost"})
    table.add({.key = unknown}, [](std::size_t /*row*/) { return Value(); });
}

}  // namespace

std::vector<std::string_view> source_lines(const std::optional<SourceFile>& file) {
  std::vector<std::string_view> lines;
  std::string_view text = file ? std::string_view(file->bytes) : "";
  take_prefix(text, "\xef\xbb\xbf");
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

void write_source_listing(Output& out, const Terminal& terminal, const profile::Profile& profile,
                          const profile::Metric& metric, const SourceFinder& sources, FileId only,
                          std::vector<Warning>& warnings) {
  Listing listing(out, terminal, profile, metric);
  const std::vector<Row> own = only.valid() ? std::vector<Row>() : own_lines(profile, metric);
  if (!own.empty() && metric.adding == profile::Adding::sum)
    print_costliest(out, terminal, profile, metric, own.front());
  std::vector<std::string_view> left_out;
  for (const FileId file : only.valid() ? std::vector{only} : files_in_order(profile, metric, own)) {
    SourceMiss miss{};
    const std::optional<SourceFile> source = sources.find(profile.symbols[file], warnings, &miss);
    if (!source && !own.empty() && profile.symbols.is_library(file)) {
      left_out.push_back(profile.symbols[file]);
    } else {
      listing.print_file(file, source, miss, only.valid());
    }
  }
  print_left_out(out, terminal, left_out);
  listing.finish();
}

Table pieces_table(const profile::Profile& profile, const profile::Metric& metric, FileId only) {
  const SharedPieces pieces = pieces_in(profile, metric, only);
  TableBuilder table(pieces->size());
  table.add({.key = "file", .heading = "file"},
            [&profile, pieces](std::size_t row) { return profile.symbols[(*pieces)[row].range.file]; });
  const auto add_position = [&](const char* name, std::uint32_t profile::Range::*line,
                                std::uint32_t profile::Range::*column) {
    table.add({.key = name}, [pieces, line, column](std::size_t row) {
      return Value::Array{(*pieces)[row].range.*line, (*pieces)[row].range.*column};
    });
    table.add({.heading = name}, [pieces, line, column](std::size_t row) {
      return fmt::format("{}:{}", (*pieces)[row].range.*line, (*pieces)[row].range.*column);
    });
  };
  add_position("start", &profile::Range::line, &profile::Range::column);
  add_position("end", &profile::Range::end_line, &profile::Range::end_column);
  const bool estimated = metric.is_estimate(profile::Basis::sum_of_nodes);
  table.add_figure({.key = "value", .heading = "total", .unit = metric.unit},
                   [pieces, estimated](std::size_t row) {
                     return TableBuilder::Figure{(*pieces)[row].total, estimated};
                   });
  table.add_figure({.key = "self", .heading = "self", .unit = metric.unit},
                   [pieces, estimated](std::size_t row) {
                     return TableBuilder::Figure{(*pieces)[row].self, estimated};
                   });
  add_piece_prices(table, profile, only);
  return std::move(table).build();
}

}  // namespace spent::views
