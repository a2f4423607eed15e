#include "views/profile/callers_view.h"

#include <absl/container/flat_hash_map.h>

#include <array>

#include "base/text.h"
#include "base/units.h"
#include "profile/callers.h"
#include "views/answer.h"
#include "views/profile/columns.h"

namespace spent::views {
namespace {

using profile::Call;
using profile::Calls;
using profile::FunctionId;
using profile::Metric;

using CallsByFunction = absl::flat_hash_map<FunctionId, Call>;

CallsByFunction by_function(const std::vector<Call>& calls) {
  CallsByFunction indexed(calls.size());
  for (const Call& call : calls) indexed.emplace(call.function, call);
  return indexed;
}

class CallersView {
 public:
  CallersView(const profile::Profile& profile, const Metric& metric, FunctionId function)
      : profile_(profile),
        sums_(profile),
        metric_(metric),
        function_(function),
        costs_(sums_.group_costs(metric, profile::Grouping::function)) {
    for (const Metric& each : profile.metrics) {
      const Calls& found = by_metric_.emplace_back(calls_of(sums_, each, function));
      indexed_.push_back({by_function(found.callers), by_function(found.callees)});
    }
  }

  void write_json(Output& out, const std::vector<Warning>& warnings) const {
    JsonWriter json(out);
    begin_answer(json);
    json.member("metric", describe_metric(metric_)).member("function", row_of(function_));
    for (const Side side : {&Calls::callers, &Calls::callees}) {
      json.key(side == &Calls::callers ? "callers" : "callees").begin_array();
      for (const Call& call : calls().*side) {
        json.begin_object().members(row_of(call.function)).member("value", call.value);
        json.key("metrics").begin_object();
        for (const Metric& each : profile_.metrics) {
          const Call& same = call_in(each, side, call.function);
          const Value self = each.stated.arcs.empty() ? Value(same.self) : Value();
          json.member(each.name, Value::Object{{"value", same.value}, {"self", self}});
        }
        json.end_object().end_object();
      }
      json.end_array();
    }
    Value::Array sites;
    for (const auto& [file, line, value] : call_sites_of(sums_, metric_, function_))
      sites.emplace_back(
          Value::Object{{"file", file_value(profile_.symbols, file)}, {"line", line}, {"value", value}});
    json.member("call_sites", sites).member("estimated", calls().estimated);
    end_answer(json, warnings);
  }

  void write_terminal(Output& out) const {
    const Terminal terminal = Terminal::of(out);
    const profile::Function& function = profile_.symbols[function_];
    const auto figure = [&](std::string_view side, double value, bool estimated) {
      return fmt::format("{} {}{} ({})", side, estimate_mark(estimated), format_quantity(value, metric_.unit),
                         format_quantity(share(value, metric_.total()), unit::kFraction));
    };
    std::vector<std::string> facts{figure("self", costs_[function_].self, costs_[function_].self_estimated),
                                   figure("total", costs_[function_].total, costs_[function_].estimated)};
    if (!function.module.empty()) facts.emplace_back(function.module);
    if (function.line != 0) facts.push_back(*shown_place(profile_, function.file, function.line).text());
    print_heading(out, terminal, shown_name(profile_.symbols, function_), metric_.heading(), facts);
    for (const Side side : {&Calls::callers, &Calls::callees}) {
      const std::vector<Edge> edges = edges_on({side});
      print_section(out, terminal, side == &Calls::callers ? "Called by" : "Calls");
      if (edges.empty()) {
        print_note(out, terminal, "nothing");
      } else {
        write_table(out, table_of(edges, false), TableFormat::table, terminal);
      }
      if (side == &Calls::callers) write_call_sites(out, terminal);
    }
    if (calls().estimated) print_estimate_note(out, terminal);
  }

  void write_one_table(Output& out, TableFormat format) const {
    const std::vector<Edge> edges = edges_on({&Calls::callers, &Calls::callees});
    write_table(out, table_of(edges, true), format, Terminal::of(out));
  }

 private:
  using Side = std::vector<Call> Calls::*;
  struct Edge {
    Side side;
    Call call;
  };

  const Calls& calls_for(const Metric& metric) const { return by_metric_[&metric - profile_.metrics.data()]; }
  const Calls& calls() const { return calls_for(metric_); }

  const Call& call_in(const Metric& metric, Side side, FunctionId other) const {
    static constexpr Call kNoCall;
    const CallsByFunction& calls =
        indexed_[&metric - profile_.metrics.data()][side == &Calls::callers ? 0 : 1];
    const auto found = calls.find(other);
    return found == calls.end() ? kNoCall : found->second;
  }

  Value::Object row_of(FunctionId id) const {
    const profile::Function& function = profile_.symbols[id];
    return {{"name", function.name},
            {"module", Value::unless_empty(function.module)},
            {"file", file_value(profile_.symbols, function.file)},
            {"line", Value::unless_zero(function.line)},
            {"self", costs_[id].self},
            {"total", costs_[id].total}};
  }

  std::vector<Edge> edges_on(std::initializer_list<Side> sides) const {
    std::vector<Edge> edges;
    for (const Side side : sides) {
      for (const Call& call : calls().*side) edges.push_back({side, call});
    }
    return edges;
  }

  void write_call_sites(Output& out, const Terminal& terminal) const {
    const std::vector<profile::CallSite> sites = call_sites_of(sums_, metric_, function_);
    if (sites.empty()) return;
    TableBuilder table(sites.size());
    table.add({.key = "line", .heading = "line"},
              [&](std::size_t row) { return shown_place(profile_, sites[row].file, sites[row].line); });
    table.add_figure({.key = "value", .heading = metric_.heading(), .unit = metric_.unit},
                     [&](std::size_t row) {
                       return TableBuilder::Figure{sites[row].value, calls().estimated};
                     });
    table.add_share(metric_.total(), true, 0, [&](std::size_t row) { return sites[row].value; });
    print_section(out, terminal, "Called from");
    write_table(out, std::move(table).build(), TableFormat::table, terminal);
  }

  Table table_of(const std::vector<Edge>& edges, bool with_relation) const {
    TableBuilder table(edges.size());
    if (with_relation) {
      table.add({.key = "relation", .heading = "relation"},
                [&](std::size_t row) { return edges[row].side == &Calls::callers ? "caller" : "callee"; });
    }
    table.add({.key = "name", .heading = "function"},
              [&](std::size_t row) { return shown_name(profile_.symbols, edges[row].call.function); });
    table.add({.key = "module", .heading = "module", .drop_order = 2, .style = Style::dim},
              [&](std::size_t row) {
                return Value::unless_empty(profile_.symbols[edges[row].call.function].module);
              });
    const auto add_flow = [&](const Metric& metric, const std::string& key, int drop_order) {
      table.add_figure(
          {.key = key, .heading = metric.heading(), .unit = metric.unit, .drop_order = drop_order},
          [this, &edges, &metric](std::size_t row) {
            return TableBuilder::Figure{call_in(metric, edges[row].side, edges[row].call.function).value,
                                        calls_for(metric).estimated};
          });
    };
    add_flow(metric_, "value", 0);
    table.add_share(metric_.total(), true, 0, [&](std::size_t row) { return edges[row].call.value; });
    for (const char* name : kCompanions) {
      if (const Metric* other = profile_.find_metric(name); other != nullptr && other != &metric_)
        add_flow(*other, name, 1);
    }
    return std::move(table).build();
  }

  const profile::Profile& profile_;
  profile::Sums sums_;
  const Metric& metric_;
  FunctionId function_;
  std::vector<profile::Cost> costs_;
  std::vector<Calls> by_metric_;
  std::vector<std::array<CallsByFunction, 2>> indexed_;  ///< For each metric, its callers and callees.
};

}  // namespace

void write_callers(Output& out, const profile::Profile& profile, const Metric& metric, FunctionId function,
                   TableFormat format, const std::vector<Warning>& warnings) {
  const CallersView view(profile, metric, function);
  if (format == TableFormat::json) return view.write_json(out, warnings);
  if (format == TableFormat::table) return view.write_terminal(out);
  view.write_one_table(out, format);
}

}  // namespace spent::views
