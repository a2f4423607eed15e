#include "views/program/graph.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/units.h"
#include "program/short_code.h"
#include "views/program/dot.h"
#include "views/program/outline.h"

namespace spent::views {
namespace {

using program::Role;
using program::Step;

struct Edge {
  std::size_t from = 0;
  std::size_t to = 0;
  Role role = Role::data;
  std::string label;  ///< The role, and which parts of the producer's result, where there is a choice.
};

std::vector<Edge> edges_of(const program::Flow& flow) {
  std::vector<Edge> edges;
  for (std::size_t to = 0; to < flow.steps.size(); ++to) {
    std::map<std::pair<std::size_t, Role>, std::vector<program::Input>> by_source;
    for (program::Input input : flow.steps[to].inputs) {
      std::vector<program::Input>& parts = by_source[{input.step, std::exchange(input.role, Role::data)}];
      if (flow.array_names[input.array] != flow.steps[input.step].name) parts.push_back(input);
    }
    for (const auto& [source, parts] : by_source) {
      const auto [from, role] = source;
      std::string label = role == Role::data ? "" : std::string(role_name(role));
      label += (label.empty() || parts.empty() ? "" : " ") + describe_inputs(flow, parts);
      edges.push_back({from, to, role, std::move(label)});
    }
  }
  return edges;
}

struct Clusters {
  struct Cluster {
    std::optional<std::size_t> parent;
    std::string_view label;
    std::size_t depth = 1;
  };
  std::vector<Cluster> all;
  std::vector<std::optional<std::size_t>> of_step;

  /// Past a depth that nobody could read, and Graphviz cannot parse, it is the parent again.
  std::optional<std::size_t> add(std::optional<std::size_t> parent, std::string_view label) {
    constexpr std::size_t kDeepest = 16;
    const std::size_t depth = parent ? all[*parent].depth + 1 : 1;
    if (depth > kDeepest) return parent;
    all.push_back({parent, label, depth});
    return all.size() - 1;
  }
};

/// Regions without steps get none.
Clusters clusters_of(const program::Flow& flow) {
  Clusters clusters;
  std::vector<std::optional<std::size_t>> of_region(flow.regions.size());
  for (const Step& step : flow.steps) {
    std::optional<std::size_t> cluster;
    if (step.region.valid()) {
      const program::Region& region = flow.regions[step.region];
      if (!of_region[step.region])
        of_region[step.region] = clusters.add(clusters.of_step[region.owner], role_name(region.role));
      cluster = of_region[step.region];
    }
    if (step.form == Step::Form::loop) cluster = clusters.add(cluster, "loop");
    if (step.form == Step::Form::conditional) cluster = clusters.add(cluster, "conditional");
    clusters.of_step.push_back(cluster);
  }
  return clusters;
}

std::optional<program::StepTime> time_of(const program::Analysis& analysis, std::size_t step) {
  return analysis.times.empty() ? std::nullopt : analysis.times[step];
}

Value node_value(const program::Analysis& analysis, std::size_t index, std::optional<std::size_t> cluster) {
  const Step& step = analysis.flow.steps[index];
  const auto time = time_of(analysis, index);
  Value::Array fused;
  for (const program::FusedId id : step.fused) {
    const program::Fused& producer = analysis.flow.fused[id];
    fused.emplace_back(Value::Object{{"line", analysis.program[producer.node].span.line},
                                     {"code", short_code(analysis.program, analysis.flow, producer)}});
  }
  return Value::Object{{"id", index},
                       {"name", Value::unless_empty(step.name)},
                       {"operation", step.operation},
                       {"line", analysis.program[step.node].span.line},
                       {"code", Value::unless_empty(short_code(analysis.program, analysis.flow, step))},
                       {"fused", std::move(fused)},
                       {"cluster", cluster},
                       {"time", time ? Value(time->microseconds) : Value()},
                       {"shared_by", time ? Value(time->sharers) : Value()}};
}

/// From white to orange.
std::string heat_colour(double fraction) {
  const auto blend = [&](double cold, double hot) {
    return static_cast<int>(cold + (hot - cold) * fraction);
  };
  return fmt::format("#ff{:02x}{:02x}", blend(0xf6, 0x8a), blend(0xea, 0x4c));
}

void write_dot_node(Output& out, const program::Analysis& analysis, std::size_t index, double longest) {
  const Step& step = analysis.flow.steps[index];
  std::vector<std::string> lines{(step.name.empty() ? "" : step.name + " = ") + std::string(step.operation),
                                 short_code(analysis.program, analysis.flow, step)};
  for (const program::FusedId id : step.fused) {
    lines.push_back("fused: " + short_code(analysis.program, analysis.flow, analysis.flow.fused[id]));
  }
  std::string fill = step.form == Step::Form::operation && analysis.times.empty() ? "#e3edff" : "#f3f4f6";
  if (const auto time = time_of(analysis, index)) {
    fill = heat_colour(share(time->microseconds, longest));
    lines.push_back(format_quantity(time->microseconds, unit::kMicroseconds) + " · " +
                    format_quantity(share(time->microseconds, analysis.kernel_time), unit::kFraction) +
                    (time->sharers > 1 ? " · shared by " + count_of(time->sharers, "operation") : ""));
  }
  out.print("n{} [label={}, fillcolor=\"{}\"]\n", index, dot_label(lines), fill);
}

void write_dot_nodes(Output& out, const program::Analysis& analysis) {
  const Clusters clusters = clusters_of(analysis.flow);
  double longest = 0;
  for (const auto& time : analysis.times) longest = std::max(longest, time ? time->microseconds : 0);
  std::vector<std::size_t> open;
  const auto indent = [&] { out.print("{:{}}", "", 2 * open.size() + 2); };
  const auto close_down_to = [&](std::optional<std::size_t> cluster) {
    while (!open.empty() && open.back() != cluster) {
      open.pop_back();
      indent();
      out.write("}\n");
    }
  };
  // Clusters are numbered as they are first needed, and the steps of each follow one another.
  std::size_t next = 0;
  for (std::size_t step = 0; step < analysis.flow.steps.size(); ++step) {
    const std::optional<std::size_t> cluster = clusters.of_step[step];
    for (; cluster && next <= *cluster; open.push_back(next++)) {
      close_down_to(clusters.all[next].parent);
      indent();
      out.print("subgraph cluster_{} {{ label=\"{}\"\n", next, clusters.all[next].label);
    }
    close_down_to(cluster);
    indent();
    write_dot_node(out, analysis, step, longest);
  }
}

}  // namespace

void write_graph(JsonWriter& json, const program::Analysis& analysis) {
  const Clusters clusters = clusters_of(analysis.flow);
  json.begin_object().key("nodes").begin_array();
  for (std::size_t step = 0; step < analysis.flow.steps.size(); ++step) {
    json.value(node_value(analysis, step, clusters.of_step[step]));
  }
  json.end_array().key("edges").begin_array();
  for (const Edge& edge : edges_of(analysis.flow)) {
    json.value(Value::Object{{"from", edge.from},
                             {"to", edge.to},
                             {"role", role_name(edge.role)},
                             {"label", Value::unless_empty(edge.label)}});
  }
  json.end_array().key("clusters").begin_array();
  for (const Clusters::Cluster& cluster : clusters.all) {
    json.value(Value::Object{{"parent", cluster.parent}, {"label", cluster.label}});
  }
  json.end_array().end_object();
}

void write_graph_dot(Output& out, const program::Analysis& analysis) {
  out.print(
      "digraph flow {{\n  graph [style=rounded, color=\"#aab0ba\", fontname=\"sans-serif\", fontsize=10, "
      "labeljust=l]\n"
      "  node [{}]\n  edge [color=\"#555b66\", fontname=\"sans-serif\", fontsize=10]\n",
      kDotNodeStyle);
  write_dot_nodes(out, analysis);
  for (const Edge& edge : edges_of(analysis.flow)) {
    out.print("  n{} -> n{}", edge.from, edge.to);
    const char* style = edge.role == Role::shape ? ", style=dotted"
                        : goes_back(edge.role)   ? ", style=dashed"
                                                 : "";
    if (!edge.label.empty()) out.print(" [label={}{}]", dot_label({" " + edge.label}), style);
    out.put('\n');
  }
  out.write("}\n");
}

}  // namespace spent::views
