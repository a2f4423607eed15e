#include "views/program/outline.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "program/short_code.h"
#include "views/answer.h"

namespace spent::views {
namespace {

using program::Analysis;
using program::Step;

struct OutlineRow {
  std::uint32_t line = 0;
  std::uint32_t depth = 0;
  std::string_view array;
  std::string_view operation;
  std::string reads;
  std::string code;
  std::optional<program::StepTime> time;
  bool fused = false;
};

template <class Wanted>
std::string list_inputs(const program::Flow& flow, const std::vector<program::Input>& inputs, Wanted wanted) {
  constexpr std::size_t kMost = 8;
  std::string text;
  std::size_t count = 0;
  for (const program::Input& input : inputs) {
    if (!wanted(input.role) || ++count > kMost) continue;
    text.append(count == 1 ? "" : ", ").append(input.role == program::Role::shape ? "shape " : "");
    text.append(flow.array_names[input.array]);
  }
  return count > kMost ? text + " and " + format_count(count - kMost) + " more" : text;
}

OutlineRow region_row(const program::Flow& flow, const program::Region& region) {
  const std::string given = list_inputs(flow, flow.steps[region.owner].inputs,
                                        [&](program::Role role) { return role == region.role; });
  return {.depth = 2 * region.depth - 1,
          .operation = role_name(region.role),
          .code = "gives " + (given.empty() ? "()" : given)};
}

std::vector<OutlineRow> outline_rows(const Analysis& analysis) {
  const program::Flow& flow = analysis.flow;
  std::vector<OutlineRow> rows;
  auto region = flow.regions.begin();
  for (std::size_t index = 0; index < flow.steps.size(); ++index) {
    for (; region != flow.regions.end() && region->first == index; ++region)
      rows.push_back(region_row(flow, *region));
    const Step& step = flow.steps[index];
    const std::uint32_t depth = 2 * flow.depth(step);
    const std::uint32_t line = step.form == Step::Form::result ? 0 : analysis.program[step.node].span.line;
    rows.push_back({line, depth, step.name, step.operation, describe_inputs(flow, step.inputs),
                    short_code(analysis.program, flow, step),
                    analysis.times.empty() ? std::nullopt : analysis.times[index]});
    for (const program::FusedId id : step.fused) {
      const program::Fused& fused = flow.fused[id];
      rows.push_back({analysis.program[fused.node].span.line,
                      depth + 1,
                      {},
                      "fused",
                      describe_inputs(flow, fused.inputs),
                      short_code(analysis.program, flow, fused),
                      std::nullopt,
                      true});
    }
  }
  return rows;
}

std::string indented(const OutlineRow& row) {
  constexpr std::uint32_t kDeepest = 12;
  std::string text;
  for (std::uint32_t level = 1; level <= std::min(row.depth, kDeepest); ++level) {
    const bool last = level == std::min(row.depth, kDeepest);
    text += last && row.fused         ? "└ "
            : level == kDeepest       ? "┊ "
            : level % 2 == 1 && !last ? "│ "
            : level % 2 == 1          ? "├ "
                                      : "  ";
  }
  return text.append(row.operation);
}

void print_tally(Output& out, const Terminal& terminal, std::string_view title, const program::Tally& tally) {
  if (tally.empty()) return;
  constexpr std::size_t kTitleWidth = 12;
  out.write(terminal.paint(Style::dim, fmt::format("{:<{}}", title, kTitleWidth)));
  std::size_t used = kTitleWidth;
  for (const auto& [word, count] : tally) {
    const bool sign = word.front() < 'A' || word.front() > 'z';
    const std::string item =
        fmt::format("{} {}{}{}", format_count(count), sign ? "(" : "", word, sign ? ")" : "");
    if (used > kTitleWidth && used + item.size() + 3 > terminal.prose_width()) {
      out.print(",\n{:{}}", "", used = kTitleWidth);
    } else if (used > kTitleWidth) {
      out.write(", ");
      used += 2;
    }
    out.write(item);
    used += item.size();
  }
  out.put('\n');
}

}  // namespace

std::string describe_inputs(const program::Flow& flow, const std::vector<program::Input>& inputs) {
  return list_inputs(flow, inputs, [](program::Role role) { return !is_region_result(role); });
}

Table outline_table(const Analysis& analysis, TableFormat format) {
  const bool for_people = format != TableFormat::csv;
  std::vector<Column> columns{
      {.key = "line",
       .heading = "line",
       .unit = std::string(unit::kPlain),
       .drop_order = 1,
       .style = Style::dim},
      {.key = "array", .heading = "array", .style = Style::accent},
      {.key = "depth", .unit = std::string(unit::kPlain)},
      {.key = "operation", .heading = "operation", .style = Style::bold, .indented = true},
      {.key = "reads", .heading = "reads"},
      {.key = "time", .heading = "time", .unit = std::string(unit::kMicroseconds)},
      {.heading = "of all", .unit = std::string(unit::kFraction), .bar = true},
      {.key = "shared_by", .heading = "shared", .unit = for_people ? "" : std::string(unit::kPlain)},
      {.key = "code", .heading = "code", .indented = true}};
  const auto rows = std::make_shared<const std::vector<OutlineRow>>(outline_rows(analysis));
  const auto cells = [rows, for_people, total = analysis.kernel_time](std::size_t index) -> Table::Cells {
    const OutlineRow& row = (*rows)[index];
    const Value blank = for_people ? Value("") : Value();
    const bool shared = row.time && row.time->sharers > 1;
    return {row.line == 0 ? blank : Value(row.line),
            row.array,
            row.depth,
            for_people ? indented(row) : std::string(row.operation),
            row.reads,
            row.time ? Value(row.time->microseconds) : blank,
            row.time ? Value(share(row.time->microseconds, total)) : blank,
            !shared      ? blank
            : for_people ? Value("by " + format_count(row.time->sharers))
                         : Value(row.time->sharers),
            row.code};
  };
  return {std::move(columns), rows->size(), cells};
}

std::vector<std::string> program_facts(const Analysis& analysis) {
  std::vector<std::string> facts{count_of(count_manifest(analysis.flow), "manifest operation"),
                                 count_of(analysis.flow.fused.size(), "fused producer"),
                                 count_of(program::total_of(analysis.counts.primitives), "scalar primitive")};
  if (!analysis.times.empty())
    facts.push_back(format_quantity(analysis.kernel_time, unit::kMicroseconds) + " in kernels");
  // The outline is in the program's order, and may be cut above its costliest row.
  const auto costliest = std::ranges::max_element(
      analysis.times, {},
      [](const std::optional<program::StepTime>& time) { return time ? time->microseconds : -1; });
  if (costliest != analysis.times.end() && *costliest) {
    const Step& step = analysis.flow.steps[costliest - analysis.times.begin()];
    facts.push_back(fmt::format("most in {} ({}, line {})", step.name, step.operation,
                                analysis.program[step.node].span.line));
  }
  return facts;
}

Value::Array program_metrics(const Analysis& analysis) {
  Value::Array metrics{
      metric_value("manifest", unit::kCount, count_manifest(analysis.flow)),
      metric_value("fused", unit::kCount, analysis.flow.fused.size()),
      metric_value("primitives", unit::kCount, program::total_of(analysis.counts.primitives))};
  if (!analysis.times.empty())
    metrics.push_back(metric_value("time", unit::kMicroseconds, analysis.kernel_time));
  return metrics;
}

std::vector<Finding> plain_findings(const Analysis& analysis) {
  std::vector<Finding> findings;
  findings.reserve(analysis.findings.size());
  for (const program::FlowFinding& found : analysis.findings) findings.push_back(found.finding);
  return findings;
}

void add_counts(Value::Object& object, const program::Counts& counts) {
  object.emplace_back("array_ops",
                      Value::Object(counts.array_operations.begin(), counts.array_operations.end()));
  object.emplace_back("prims", Value::Object(counts.primitives.begin(), counts.primitives.end()));
}

void print_outline(Output& out, const Terminal& terminal, const Analysis& analysis, std::size_t most_rows) {
  Table table = outline_table(analysis, TableFormat::table);
  const std::size_t all_rows = table.size;
  if (most_rows != 0) table.size = std::min(table.size, most_rows);
  out.put('\n');
  write_table(out, table, TableFormat::table, terminal);
  if (table.size < all_rows)
    print_note(out, terminal, "… and " + count_of(all_rows - table.size, "more row"));
  if (std::any_of(analysis.times.begin(), analysis.times.end(),
                  [](const auto& time) { return time && time->sharers > 1; })) {
    print_note(out, terminal,
               "Operations with the same hash share one time, which the log cannot split between them.");
  }
  if (!analysis.counts.array_operations.empty() || !analysis.counts.primitives.empty()) out.put('\n');
  print_tally(out, terminal, "operations", analysis.counts.array_operations);
  print_tally(out, terminal, "primitives", analysis.counts.primitives);

  constexpr std::size_t kFewFindings = 5;
  std::vector<Finding> findings = plain_findings(analysis);
  if (most_rows != 0 && findings.size() > kFewFindings) findings.resize(kFewFindings);
  print_findings(out, terminal, findings);
  if (findings.size() < analysis.findings.size()) {
    print_note(out, terminal,
               "… and " + count_of(analysis.findings.size() - findings.size(), "more finding"));
  }
}

}  // namespace spent::views
