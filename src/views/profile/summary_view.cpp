#include "views/profile/summary_view.h"

#include <algorithm>
#include <set>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/bands.h"
#include "profile/findings.h"
#include "profile/over_time.h"
#include "profile/own_lines.h"
#include "profile/timeline.h"
#include "views/answer.h"
#include "views/profile/held_view.h"
#include "views/profile/runs_table.h"
#include "views/profile/small_timeline.h"
#include "views/profile/source_listing.h"
#include "views/profile/top_table.h"

namespace spent::views {
namespace {

using profile::Adding;
using profile::Grouping;
using profile::Metric;
using profile::Order;

constexpr std::size_t kTopFunctions = 10;
constexpr std::size_t kTopLines = 5;
constexpr std::size_t kTopTracks = 8;
constexpr std::size_t kSparkWidth = 24;

void write_summary_json(Output& out, const ProfileSummary& summary, const std::vector<Warning>& warnings) {
  const profile::Profile& profile = summary.profile;
  Summary answer{.kind = "profile",
                 .format = std::string(summary.format),
                 .info = profile.info,
                 .findings = findings(summary.sums)};
  const std::vector<profile::RunChoice> choices = run_choices(summary.runs);
  for (const profile::RunChoice& choice : choices) {
    if (!choice.name.empty()) answer.runs.emplace_back(choice.name);
  }
  Value::Array tracks;
  for (const profile::Track& track : profile.tracks) tracks.emplace_back(track.name);
  for (const Metric& metric : profile.metrics) answer.metrics.push_back(describe_metric(metric));
  answer.more = {{"run", Value::unless_empty(profile.name)},
                 {"default_metric", profile.metric().name},
                 {"peak_heap", peak_heap_level(profile.timeline)},
                 {"run_details", rows_value(runs_table(choices))},
                 {"tracks", tracks},
                 {"held", held_value(profile)},
                 {"recording", summary.recording.empty() ? Value() : Value(summary.recording)}};
  write_summary(out, answer, warnings);
}

/// Its unit says all that its heading would.
bool is_plain_time(const Metric& metric) { return metric.is_time() && metric.heading() == "time"; }

std::string total_fact(const Metric& metric, double total) {
  std::string amount = format_quantity(total, metric.unit);
  if (is_plain_time(metric)) return amount;
  return fmt::format("{} {}", amount,
                     metric.role == profile::Role::allocation ? "allocated" : metric.heading());
}

void add_recorded_facts(const Value::Object& recording, std::vector<std::string>& facts) {
  const auto add = [&](std::string_view key, std::string_view unit, const char* words) {
    if (const double* value = member(recording, key).number())
      facts.push_back(format_quantity(*value, unit) + words);
  };
  add("wall_seconds", unit::kSeconds, " wall time");
  // With usage, that is the profile's own total.
  if (member(recording, "unprofiled").is_null()) add("cpu_seconds", unit::kSeconds, " CPU time");
  add("peak_memory_bytes", unit::kBytes, " peak memory");
  if (const std::string* job = member(recording, "job_id").text()) facts.push_back("job " + *job);
  for (const char* key : {"task", "node"}) {
    if (const double* count = member(recording, key + std::string("s")).number();
        count != nullptr && *count > 1)
      facts.push_back(count_of(*count, key));
  }
}

std::vector<std::string> facts_of(const ProfileSummary& summary) {
  const profile::Profile& profile = summary.profile;
  std::vector<std::string> facts{total_in_words(summary.sums, summary.metric)};
  for (const Metric& metric : profile.metrics) {
    const bool is_in_bar =
        profile.held && (metric.role == profile::Role::idle || metric.role == profile::Role::held);
    if (&metric == &summary.metric || metric.unit == unit::kPercent || is_in_bar) continue;
    if (const double total = summary.sums.total(metric); total != 0)
      facts.push_back(total_fact(metric, total) + (is_plain_time(metric) ? " in all" : ""));
  }
  if (const auto peak = peak_heap_level(profile.timeline))
    facts.push_back(format_quantity(*peak, unit::kBytes) + " peak vector heap");
  if (const double* processors = member(profile.info, "processors").number();
      processors != nullptr && *processors > 1) {
    facts.push_back(fmt::format("summed over {} processors", *processors));
  }
  if (!profile.held && profile.tracks.size() > 1 && !profile.timeline.starts.empty() &&
      profile.duration_metric() == &summary.metric && summary.metric.role == profile::Role::time) {
    facts.push_back(fmt::format("summed over {} in {}",
                                count_of(static_cast<double>(profile.tracks.size()), "track"),
                                format_quantity(timeline_end(summary.sums), unit::kMicroseconds)));
  }
  for (const auto& [space, bytes] : profile.benchmark.peak_memory) {
    if (bytes > 0) facts.push_back(fmt::format("{} peak in {}", format_quantity(bytes, unit::kBytes), space));
  }
  add_recorded_facts(summary.recording, facts);
  return facts;
}

/// A recording's facts are of that one.
bool is_last_attempt(const ProfileSummary& summary) {
  return summary.profile.name == summary.runs.profiles.back().name;
}

void print_functions(Output& out, const Terminal& terminal, const ProfileSummary& summary) {
  const TopTable top(summary.sums, summary.metric, Grouping::function, Order::self, kTopFunctions);
  if (top.rows().empty()) return;
  out.put('\n');
  write_table(out, top.columns().build(), TableFormat::table, terminal);
  if (std::ranges::any_of(top.rows(), &profile::Row::estimated)) print_estimate_note(out, terminal);
}

void print_lines(Output& out, const Terminal& terminal, const ProfileSummary& summary) {
  const CostliestLines lines(summary.sums, summary.metric);
  if (lines.rows.empty()) return;
  std::set<std::string> changed;
  std::optional<SourceFile> file;
  const auto source = [&](profile::FileId id) -> const std::optional<SourceFile>& {
    std::vector<Warning> doubts;
    file = summary.sources.find(summary.profile.symbols[id], doubts);
    if (file && file->changed && !file->guessed) changed.insert(doubts.front().text);
    return file;
  };
  out.put('\n');
  write_table(out, lines.table(summary, terminal, source), TableFormat::table, terminal);
  for (const std::string& warning : changed) print_note(out, terminal, warning + ".");
}

void print_tracks(Output& out, const Terminal& terminal, const ProfileSummary& summary) {
  if (summary.profile.tracks.size() < 2 || summary.sums.track_totals(summary.metric).empty()) return;
  const TopTable top(summary.sums, summary.metric, Grouping::track, Order::self, kTopTracks);
  out.put('\n');
  write_table(out, top.columns().build(), TableFormat::table, terminal);
  if (const std::size_t more = summary.profile.tracks.size() - top.rows().size(); more > 0)
    print_note(out, terminal, count_of(static_cast<double>(more), "more track") + ".");
}

/// The outlines go by census, and censuses need not be evenly spaced in time.
std::string course_heading(const profile::Censuses& censuses) {
  return fmt::format("{} {} in {}", format_count(static_cast<double>(censuses.times.size())),
                     censuses.times.size() == 1 ? "census" : "censuses",
                     format_quantity(censuses.times.back(), unit::kMicroseconds));
}

void print_bands(Output& out, const Terminal& terminal, const profile::Profile& profile, const Metric& heap) {
  const std::vector<profile::Row> rows = top_rows(profile, heap, Grouping::function, Order::self);
  if (rows.empty()) return;
  const std::size_t width = std::min(kSparkWidth, terminal.width / 4);
  const std::vector<std::vector<double>> outlines = band_outlines(profile, width);
  std::vector<Table::Cells> cells{
      {"(whole heap)", heap.total(), 1, sparkline(band_series(profile), width), {}}};
  for (const profile::Row& row : std::span(rows).first(std::min(rows.size(), kTopFunctions))) {
    cells.push_back({label(profile, row), row.self, share(row.self, heap.total()),
                     sparkline(outlines[row.function], width), shown_place(profile, row.file, row.line)});
  }
  out.put('\n');
  write_table(out,
              Table::of({{.heading = "band"},
                         {.heading = "peak", .unit = heap.unit},
                         {.heading = "%", .unit = std::string(unit::kFraction)},
                         {.heading = course_heading(profile.censuses), .style = Style::accent},
                         {.heading = "at", .drop_order = 1, .style = Style::dim}},
                        std::move(cells)),
              TableFormat::table, terminal);
  print_note(out, terminal, "Bands peak at different moments, so their peaks do not add up.");
}

}  // namespace

CostliestLines::CostliestLines(const profile::Sums& sums, const Metric& metric) {
  const profile::Profile& profile = sums.profile();
  // Where a function is one range, its line says nothing new.
  if (profile.symbols.ranges().empty() ||
      (std::ranges::any_of(profile.symbols.ranges(), &profile::Range::has_columns) &&
       !profile.timeline.holds_events))
    return;
  only_own = mixes_own_and_library_lines(profile);
  with_libraries =
      only_own && metric.adding == Adding::sum && !metric.is_estimate(profile::Basis::sum_of_nodes);
  rows = with_libraries ? own_lines(sums, metric, kTopLines) : rows_with_cost(sums, metric, Grouping::line);
  std::erase_if(rows, [&](const profile::Row& row) {
    return row.self == 0 || (only_own && profile.symbols.is_library(row.file));
  });
  keep_largest(profile, rows, Order::self, kTopLines);
}

Table CostliestLines::table(
    const ProfileSummary& summary, const Terminal& terminal,
    const std::function<const std::optional<SourceFile>&(profile::FileId)>& source) const {
  std::vector<Table::Cells> cells;
  for (const profile::Row& row : rows) {
    const std::optional<SourceFile>& file = source(row.file);
    const std::vector<std::string_view> lines = source_lines(file);
    const bool sure = file && !file->guessed && row.line <= lines.size();
    cells.push_back(
        {label(summary.profile, row), row.self, share(row.self, summary.sums.total(summary.metric)),
         sure ? Value(elide_end(to_utf8(trim(lines[row.line - 1])), terminal.prose_width())) : Value()});
  }
  return Table::of({{.heading = only_own ? "your line" : "line"},
                    {.heading = with_libraries ? "with libraries" : "self", .unit = summary.metric.unit},
                    {.heading = "%", .bar = true},
                    {.heading = "code", .drop_order = 1, .indented = true}},
                   std::move(cells));
}

std::string total_in_words(const profile::Sums& sums, const Metric& metric) {
  return sums.total(metric) == 0 ? "no cost recorded" : total_fact(metric, sums.total(metric));
}

void print_profile_heading(Output& out, const Terminal& terminal, const ProfileSummary& summary) {
  const profile::Profile& profile = summary.profile;
  print_heading(out, terminal,
                profile.name.empty() ? summary.name : fmt::format("{} · {}", summary.name, profile.name),
                summary.format, facts_of(summary));
  if (const std::string* command = member(profile.info, "command").text()) {
    out.print("{}\n", terminal.paint(Style::dim, elide_middle(visible(*command), terminal.prose_width())));
  }
}

void write_profile_summary(Output& out, const Terminal& terminal, TableFormat format,
                           const ProfileSummary& summary, const std::vector<Warning>& warnings) {
  const profile::Profile& profile = summary.profile;
  if (format == TableFormat::json) return write_summary_json(out, summary, warnings);
  if (format != TableFormat::table) {
    const TopTable top(summary.sums, summary.metric, Grouping::function, Order::self, kTopFunctions);
    return write_table(out, top.columns().build(), format, terminal);
  }

  const bool several = summary.runs.profiles.size() > 1;
  const bool lists_runs = several ? !summary.note.empty() : !profile.benchmark.run_times.empty();
  print_profile_heading(out, terminal, summary);
  print_held(out, terminal, profile);
  print_findings(out, terminal, findings(summary.sums));
  if (summary.metric.adding != Adding::peak) {
    print_functions(out, terminal, summary);
    if (const std::string note = coverage_note(summary.recording); !note.empty() && is_last_attempt(summary))
      print_note(out, terminal, note);
    print_lines(out, terminal, summary);
  }
  for (const Metric& metric : profile.metrics) {
    if (metric.adding == Adding::peak) print_bands(out, terminal, profile, metric);
  }
  if (!print_small_timeline(out, terminal, summary.sums, summary.metric))
    print_tracks(out, terminal, summary);
  print_estimates(out, terminal, profile);
  if (lists_runs) {
    out.put('\n');
    std::vector<profile::RunChoice> runs;
    runs.reserve(summary.runs.profiles.size());
    for (const profile::Profile& run : summary.runs.profiles) runs.push_back({&run, run.name});
    write_table(out, runs_table(runs), TableFormat::table, terminal);
    print_note(out, terminal, summary.note);
  }
}

}  // namespace spent::views
