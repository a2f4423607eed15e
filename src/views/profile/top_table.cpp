#include "views/profile/top_table.h"

#include <algorithm>
#include <array>

#include "base/remedy.h"
#include "base/units.h"
#include "profile/bands.h"

namespace spent::views {

using profile::Adding;
using profile::Grouping;

std::string_view grouping_name(Grouping grouping) {
  constexpr std::array kNames{"function", "line", "file", "module", "track"};
  return kNames[static_cast<std::size_t>(grouping)];
}

TopTable::TopTable(const profile::Sums& sums, const profile::Metric& metric, Grouping grouping,
                   profile::Order order, std::size_t limit)
    : sums_(sums), profile_(sums.profile()), metric_(metric), order_(order), groups_(sums.groups(grouping)) {
  const auto sum_companions = [&] {
    for (const std::string_view name : kCompanions) {
      if (const profile::Metric* other = profile_.find_metric(name); other != nullptr && other != &metric)
        sums.group_selves(*other, grouping);
    }
  };
  sums.side_by_side({[&] { rows_ = rows_with_cost(sums, metric, grouping); }, sum_companions});
  omitted_ = rows_.size();
  for (const profile::Row& row : rows_) in_groups_ += row.self;
  keep_largest(profile_, rows_, order, limit);
  omitted_ -= rows_.size();
}

TableBuilder TopTable::columns() const {
  TableBuilder table(rows_.size());
  add_names(table);
  add_costs(table);
  add_event_statistics(table);
  if (metric_.adding == Adding::peak && groups_.grouping == Grouping::function) add_outlines(table);
  for (const std::string_view name : kCompanions) add_companion(table, name);
  if (groups_.grouping == Grouping::function) add_sources(table);
  if (groups_.grouping == Grouping::track) add_track_facts(table);
  return table;
}

void TopTable::add_names(TableBuilder& table) const {
  const bool by_function = groups_.grouping == Grouping::function;
  table.add({.heading = std::string(grouping_name(groups_.grouping))},
            [this](std::size_t row) { return label(profile_, rows_[row]); });
  if (groups_.grouping != Grouping::line)
    table.add({.key = "name"}, [this](std::size_t row) { return rows_[row].name; });
  if (by_function || groups_.grouping == Grouping::module) {
    table.add({.key = "module"}, [this](std::size_t row) { return Value::unless_empty(rows_[row].module); });
  }
  if (by_function) {
    // Where the name already starts with its module, a column would say it twice.
    table.add({.heading = "module", .drop_order = 3, .style = Style::dim}, [this](std::size_t row) {
      const profile::Row& entry = rows_[row];
      return entry.name.starts_with(entry.module) && entry.name != entry.module
                 ? Value()
                 : Value::unless_empty(entry.module);
    });
  }
  if (groups_.grouping == Grouping::module || groups_.grouping == Grouping::track) return;
  table.add({.key = "file"},
            [this](std::size_t row) { return file_value(profile_.symbols, rows_[row].file); });
  if (groups_.grouping == Grouping::file) return;
  table.add({.key = "line"}, [this](std::size_t row) { return Value::unless_zero(rows_[row].line); });
}

void TopTable::add_costs(TableBuilder& table) const {
  // An event's name has no callees, so its total would repeat its self cost.
  const bool has_totals = metric_.adding == Adding::sum && groups_.grouping != Grouping::track &&
                          !(profile_.timeline.holds_events && groups_.grouping == Grouping::function);
  const bool by_self = order_ == profile::Order::self || !has_totals;
  table.add_figure({.key = "self", .heading = has_totals ? "self" : metric_.heading(), .unit = metric_.unit},
                   [this](std::size_t row) {
                     return TableBuilder::Figure{rows_[row].self, rows_[row].self_estimated};
                   });
  table.add_share(sums_.total(metric_), by_self, by_self ? 0 : 2,
                  [this](std::size_t row) { return rows_[row].self; });
  table.add_figure({.key = "total", .heading = has_totals ? "total" : "", .unit = metric_.unit},
                   [this](std::size_t row) {
                     return TableBuilder::Figure{rows_[row].total, rows_[row].estimated};
                   });
  if (has_totals)
    table.add_share(sums_.total(metric_), !by_self, by_self ? 2 : 0,
                    [this](std::size_t row) { return rows_[row].total; });
  table.add({.key = "fraction"},
            [this, whole = sums_.total(metric_)](std::size_t row) { return share(rows_[row].self, whole); });
  table.add({.key = "estimated"}, [this](std::size_t row) { return rows_[row].estimated; });
}

void TopTable::add_event_statistics(TableBuilder& table) const {
  using Statistics = profile::EventStatistics;
  const auto all = std::make_shared<std::vector<Statistics>>(event_statistics(profile_, metric_, groups_));
  if (all->empty() || metric_.per_sample.empty() || metric_.unit == unit::kCount) return;
  const auto add = [&](const char* key, const char* heading, std::string_view unit, int drop_order,
                       double (*figure)(const Statistics&)) {
    table.add({.key = key, .heading = heading, .unit = std::string(unit), .drop_order = drop_order},
              [this, all, figure](std::size_t row) {
                const Statistics& events = (*all)[rows_[row].group];
                return events.count == 0 ? Value() : Value(figure(events));
              });
  };
  add("count", "count", unit::kCount, 1, [](const Statistics& events) { return events.count; });
  add("mean", "mean", metric_.unit, 2, [](const Statistics& events) { return events.sum / events.count; });
  add("minimum", "min", metric_.unit, 4, [](const Statistics& events) { return events.minimum; });
  add("maximum", "max", metric_.unit, 4, [](const Statistics& events) { return events.maximum; });
}

void TopTable::add_companion(TableBuilder& table, std::string_view metric_name) const {
  const profile::Metric* other = profile_.find_metric(metric_name);
  if (other == nullptr || other == &metric_) return;
  const bool summed = other->adding == Adding::sum;
  const auto add = [&](const std::string& key, bool shown, double profile::Cost::*side) {
    table.add_figure({.key = key,
                      .heading = shown ? other->heading() : "",
                      .unit = other->unit,
                      .drop_order = summed ? 1 : 4},
                     [this, other, side](std::size_t row) {
                       // Totals are worked out only for a format that has their column.
                       const profile::Cost& cost =
                           (side == &profile::Cost::self
                                ? sums_.group_selves(*other, groups_.grouping)
                                : sums_.group_costs(*other, groups_.grouping))[rows_[row].group];
                       return TableBuilder::Figure{
                           cost.*side, side == &profile::Cost::self ? cost.self_estimated : cost.estimated};
                     });
  };
  add(summed ? "self_" + other->name : other->name, !summed || order_ == profile::Order::self,
      &profile::Cost::self);
  if (summed) add("total_" + other->name, order_ == profile::Order::total, &profile::Cost::total);
}

void TopTable::add_outlines(TableBuilder& table) const {
  constexpr std::size_t kWidth = 24;
  table.add({.heading = "over time", .drop_order = 1, .style = Style::accent},
            [this, outlines = band_outlines(profile_, kWidth, sums_.threads())](std::size_t row) {
              return sparkline(outlines[rows_[row].function], kWidth);
            });
}

/// Where the function is, or if the profile does not say, its costliest line.
void TopTable::add_sources(TableBuilder& table) const {
  const profile::Symbols& symbols = profile_.symbols;
  const std::vector<double>& selves = sums_.frame_selves(metric_);
  const auto hottest = std::make_shared<std::vector<profile::FrameId>>(symbols.functions().size());
  for (profile::FrameId frame(0); frame < selves.size(); frame = profile::FrameId(frame + 1)) {
    if (!symbols[frame].function.valid() || !symbols[frame].range.valid() || selves[frame] == 0) continue;
    profile::FrameId& best = (*hottest)[symbols[frame].function];
    if (!best.valid() || selves[frame] > selves[best]) best = frame;
  }
  table.add(
      {.heading = "at", .drop_order = 5, .style = Style::dim}, [this, hottest, &symbols](std::size_t row) {
        const profile::Row& entry = rows_[row];
        const profile::FrameId frame = (*hottest)[entry.function];
        if (entry.line != 0 || !frame.valid()) return shown_place(profile_, entry.file, entry.line);
        return shown_place(profile_, symbols[symbols[frame].range].file, symbols[symbols[frame].range].line);
      });
  table.add({.key = "kind"},
            [this, &symbols](std::size_t row) { return kind_name(symbols[rows_[row].function].kind); });
  table.add({.key = "library"},
            [this, &symbols](std::size_t row) { return symbols[rows_[row].function].library; });
}

void TopTable::add_track_facts(TableBuilder& table) const {
  const auto track = [this](std::size_t row) {
    return profile_.tracks.empty() ? profile::Track() : profile_.tracks[rows_[row].group];
  };
  table.add({.key = "host", .heading = "host", .drop_order = 3, .style = Style::dim},
            [track](std::size_t row) { return Value::unless_empty(track(row).host); });
  const auto add_number = [&](const char* key, const char* heading, auto profile::Track::*number) {
    table.add({.key = key, .heading = heading, .unit = std::string(unit::kPlain), .drop_order = 4},
              [track, number](std::size_t row) { return Value(track(row).*number); });
  };
  add_number("rank", "rank", &profile::Track::rank);
  add_number("process", "process", &profile::Track::process);
  add_number("thread", "", &profile::Track::thread);
}

void TopTable::print_footer(Output& out, const Terminal& terminal) const {
  const std::string_view noun = grouping_name(groups_.grouping);
  std::string text;
  if (omitted_ > 0)
    text = with_remedy(count_of(static_cast<double>(omitted_), fmt::format("more {}", noun)),
                       Remedy::show_all_rows) +
           ". ";
  const bool adds_up = metric_.adding != Adding::peak && !metric_.is_estimate(profile::Basis::sum_of_nodes);
  const double outside = adds_up ? metric_.net() - in_groups_ : 0;
  if (const double fraction = share(outside, sums_.total(metric_)); fraction >= 0.0005) {
    text += fmt::format("{} ({}) belongs to no {}.", format_quantity(outside, metric_.unit),
                        format_quantity(fraction, unit::kFraction), noun);
  }
  print_note(out, terminal, text);
  if (std::ranges::any_of(rows_, &profile::Row::estimated)) print_estimate_note(out, terminal);
}

}  // namespace spent::views
