#include "views/html/profile/profile_document.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostics.h"
#include "base/text.h"
#include "profile/selection.h"
#include "views/answer.h"
#include "views/html/profile/embedded_sources.h"
#include "views/html/profile/run_writer.h"

namespace spent::views::html {
namespace {

using SharedProfile = std::shared_ptr<const profile::Profile>;

struct ShownRuns {
  std::vector<SharedProfile> profiles;
  std::size_t first = 0;  ///< The one that the page opens on: the one that a command would take.
};

ShownRuns runs_to_show(const ProfileInput& input) {
  const std::vector<profile::Profile>& all = input.runs->profiles;
  const auto failed = [](const profile::Profile& run) { return run.benchmark.failure.has_value(); };
  const bool choosable = !input.run.empty() || !std::all_of(all.begin(), all.end(), failed);
  const SharedProfile chosen = choosable ? select_run(input.runs, input.run, input.filter).profile : nullptr;
  if (chosen && (!input.run.empty() || !input.filter.track.empty() || all.size() == 1)) return {{chosen}};

  ShownRuns shown;
  for (const profile::Profile& run : all) {
    if (chosen && run.name == chosen->name) shown.first = shown.profiles.size();
    shown.profiles.push_back(input.filter.empty()
                                 ? SharedProfile(input.runs, &run)
                                 : std::make_shared<const profile::Profile>(filtered(run, input.filter)));
  }
  return shown;
}

/// Refuses a run or a metric that the input lacks. A report has several inputs, so it says which.
ShownRuns checked_runs(const ProfileInput& input) {
  try {
    ShownRuns shown = runs_to_show(input);
    if (!input.metric.empty()) shown.profiles.at(shown.first)->metric(input.metric);
    return shown;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", visible(input.name), error.what()));
  } catch (const Error& error) {
    fail_on(input.name, error.what());
  }
}

Value::Object filter_value(const profile::Filter& filter) {
  return {{"focus", filter.focus}, {"ignore", filter.ignore}, {"hide", filter.hide}, {"track", filter.track}};
}

}  // namespace

SourceUse add_profile(Report& report, const ProfileInput& input) {
  const ShownRuns shown = checked_runs(input);

  EmbeddedSources sources;
  if (input.sources != nullptr) {
    for (const SharedProfile& run : shown.profiles) sources.find(run->symbols, *input.sources);
  }
  std::vector<Warning> warnings = input.warnings;
  warnings.insert(warnings.end(), sources.use().warnings.begin(), sources.use().warnings.end());

  Document& document = report.add("profile", input.name);
  JsonWriter& json = document.json();
  json.member("format", input.format).member("warnings", to_value(warnings));
  json.member("recording", input.recording).member("filter", filter_value(input.filter));
  json.member("firstRun", shown.first).member("firstMetric", input.metric);
  json.member("sourcesWithheld", input.sources == nullptr);
  Value::Array bills;
  if (input.bill != nullptr) {
    for (const SharedProfile& run : shown.profiles) bills.push_back(bill_value(*run, *input.bill));
  }
  json.member("bills", bills);
  sources.write(json.key("sources"));
  json.key("runs").begin_array();
  for (std::size_t index = 0; index < shown.profiles.size(); ++index) {
    write_run(document, index, *shown.profiles[index], sources);
  }
  json.end_array();
  return sources.use();
}

}  // namespace spent::views::html
