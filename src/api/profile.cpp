#include <spent/profile.h>

#include <ostream>

#include "analysis/inputs.h"
#include "analysis/profiles.h"
#include "api/document_state.h"
#include "base/diagnostics.h"
#include "base/json_writer.h"
#include "formats/exporter.h"
#include "profile/aggregate.h"
#include "profile/call_tree.h"
#include "profile/callers.h"
#include "profile/findings.h"
#include "profile/selection.h"
#include "profile/timeline.h"

namespace spent {
namespace {

Profile::Row public_row(const profile::Symbols& symbols, profile::FunctionId id, const profile::Cost& cost) {
  const profile::Function& function = symbols[id];
  return {std::string(function.name),
          std::string(function.module),
          std::string(symbols[function.file]),
          function.line,
          cost.self,
          cost.total,
          cost.estimated,
          function.library};
}

std::vector<Profile::Call> public_calls(const profile::Profile& run, std::string_view function,
                                        std::string_view metric_name,
                                        std::vector<profile::Call> profile::Calls::*side) {
  const profile::Metric& metric = run.metric(metric_name);
  const std::vector<profile::Cost> costs =
      group_costs(run, metric, group_frames(run, profile::Grouping::function));
  const profile::Calls found = calls_of(run, metric, find_function(run, function));
  std::vector<Profile::Call> calls;
  for (const profile::Call& call : found.*side) {
    calls.push_back({public_row(run.symbols, call.function, costs[call.function]), call.value});
  }
  return calls;
}

}  // namespace

struct Profile::State : analysis::ChosenProfile {};

std::vector<std::string> Profile::runs(const Document& document) {
  const formats::Contents& contents = Access::contents(document);
  analysis::require_model(contents, formats::Model::profile);
  std::vector<std::string> names;
  for (const profile::RunChoice& choice : run_choices(*contents.runs)) {
    if (!choice.name.empty()) names.emplace_back(choice.name);
  }
  return names;
}

Profile::Profile(const Document& document, const ProfileChoice& choice)
    : state_(std::make_shared<State>(State{analysis::choose_profile(
          Access::contents(document),
          {.run = choice.run, .filter = {choice.focus, choice.ignore, choice.hide, choice.track}})})) {}

std::vector<std::pair<std::string, std::string>> Profile::header() const {
  std::vector<std::pair<std::string, std::string>> fields;
  for (const auto& [key, value] : state_->profile->info) {
    Output json;
    JsonWriter(json).value(value);
    if (!value.is_null()) fields.emplace_back(key, value.text() == nullptr ? json.text() : *value.text());
  }
  return fields;
}

std::vector<Profile::Metric> Profile::metrics() const {
  std::vector<Metric> all;
  for (const profile::Metric& metric : state_->profile->metrics)
    all.push_back({metric.name, metric.unit, metric.total()});
  return all;
}

std::vector<Finding> Profile::findings() const { return profile::findings(*state_->profile); }

std::vector<Profile::Row> Profile::top(By by, std::string_view metric) const {
  const profile::Profile& run = *state_->profile;
  static_assert(static_cast<int>(By::track) == static_cast<int>(profile::Grouping::track));
  std::vector<Row> rows;
  for (const profile::Row& row :
       top_rows(run, run.metric(metric), static_cast<profile::Grouping>(by), profile::Order::self)) {
    rows.push_back(
        {std::string(row.name), std::string(row.module), std::string(run.symbols[row.file]), row.line,
         row.self, row.total, row.estimated,
         row.function.valid() ? run.symbols[row.function].library : run.symbols.is_library(row.file)});
  }
  return rows;
}

std::vector<Profile::Call> Profile::callers(std::string_view function, std::string_view metric) const {
  return public_calls(*state_->profile, function, metric, &profile::Calls::callers);
}

std::vector<Profile::Call> Profile::callees(std::string_view function, std::string_view metric) const {
  return public_calls(*state_->profile, function, metric, &profile::Calls::callees);
}

void Profile::walk(const std::function<void(const Node&)>& visit, std::string_view metric) const {
  const profile::Profile& run = *state_->profile;
  const bool estimated = tree_is_estimated(run.metric(metric), false);
  for (const profile::TreeNode& node : call_tree(run, run.metric(metric))) {
    visit({public_row(run.symbols, node.function, {node.self, node.total, estimated}), node.depth,
           node.number});
  }
}

void Profile::for_each_event(const std::function<void(const Event&)>& visit, std::string_view metric) const {
  const profile::Profile& run = *state_->profile;
  const profile::Groups functions = group_frames(run, profile::Grouping::function);
  const std::vector<std::uint32_t> owner = owners(run, functions);
  const profile::SampleValues& values = run.metric(metric).per_sample;
  const profile::SampleValues starts = entry_starts(run);
  for (std::size_t entry = 0; entry < values.size(); ++entry) {
    const std::uint32_t function = owner[run.timeline.nodes[entry]];
    visit({std::string(function == profile::Groups::kNone ? "" : functions.keys[function].name),
           values[entry], starts.empty() ? std::nullopt : std::optional(starts[entry]),
           run.tracks.empty() ? "" : run.tracks[run.timeline.track(entry)].name});
  }
}

void Profile::write(std::ostream& out, std::string_view format, std::string_view metric) const {
  Output written;
  std::vector<Warning> warnings;
  formats::Exporting exporting{*state_->profile,
                               state_->profile->metric(metric),
                               state_->contents.name,
                               state_->sources,
                               false,
                               written,
                               warnings};
  formats::find_exporter(format).write(exporting);
  if (!(out << written.text())) throw Error("the export could not be written");
}

}  // namespace spent
